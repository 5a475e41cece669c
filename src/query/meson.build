library_sources += files(
  'costs.c',
  'extract.c',
  'figures.c',
  'lines.c',
  'ranking.c',
  'study.c',
  'threads.c',
  'tree.c',
  'view.c',
)
