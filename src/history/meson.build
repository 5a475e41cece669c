library_sources += files(
  'contrast.c',
  'drifts.c',
  'history.c',
  'levels.c',
  'noise.c',
  'outline.c',
  'pool.c',
  'series.c',
  'speeds.c',
  'steps.c',
  'support.c',
  'versions.c',
)
