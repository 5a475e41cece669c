library_sources += files(
  'matrix.c',
  'moderated_t.c',
  'overall.c',
  'parameters.c',
  'scales.c',
  'segments.c',
  'speed.c',
  'student.c',
  'summary.c',
)
