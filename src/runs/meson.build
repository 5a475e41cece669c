library_sources += files(
  'calibrate.c',
  'copies.c',
  'inputs.c',
  'load.c',
  'packed.c',
  'run_set.c',
  'settings.c',
  'waiting.c',
)
