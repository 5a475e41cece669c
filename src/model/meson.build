library_sources += files(
  'check.c',
  'contexts.c',
  'costs.c',
  'cycles.c',
  'estimate.c',
  'graph.c',
  'merge.c',
  'metadata.c',
  'metric.c',
  'profile.c',
  'samples.c',
  'stacks.c',
)
