library_sources += files(
  'match.c',
  'names.c',
  'namesakes.c',
  'places.c',
)
