library_sources += files(
  'cycles.c',
  'graph.c',
  'merge.c',
  'metric.c',
  'profile.c',
  'stacks.c',
)
