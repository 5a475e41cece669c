library_sources += files(
  'noise.c',
  'speed.c',
  'student.c',
  'summary.c',
)
