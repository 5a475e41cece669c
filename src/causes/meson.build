library_sources += files(
  'blame.c',
  'causes.c',
  'charged.c',
  'charged_graph.c',
  'common_factor.c',
  'groups.c',
  'parts.c',
  'path.c',
  'search.c',
  'sets.c',
  'sites.c',
  'trades.c',
)
