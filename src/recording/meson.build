library_sources += files(
  'manifest.c',
)
