library_sources += files(
  'calibrate.c',
  'copies.c',
  'divisors.c',
  'inputs.c',
  'intake.c',
  'load.c',
  'packed.c',
  'run_set.c',
  'settings.c',
  'stretch.c',
  'waiting.c',
)
