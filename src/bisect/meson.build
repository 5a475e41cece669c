library_sources += files(
  'commits.c',
  'directory.c',
  'followed.c',
  'pairs.c',
  'search.c',
)
