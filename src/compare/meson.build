library_sources += files(
  'comparison.c',
  'explanation.c',
  'flames.c',
  'gate.c',
  'inlining.c',
  'moves.c',
  'outline.c',
  'overall.c',
  'renames.c',
)
