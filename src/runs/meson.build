library_sources += files(
  'comparable.c',
  'inputs.c',
  'load.c',
  'metrics.c',
  'runs.c',
  'waiting.c',
)
