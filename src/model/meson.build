library_sources += files(
  'cycles.c',
  'estimate.c',
  'graph.c',
  'merge.c',
  'metadata.c',
  'metric.c',
  'profile.c',
  'stacks.c',
)
