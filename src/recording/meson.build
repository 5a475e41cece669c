library_sources += files(
  'manifest.c',
  'writer.c',
)
