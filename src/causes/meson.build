library_sources += files(
  'charged.c',
  'charged_graph.c',
  'sites.c',
)
