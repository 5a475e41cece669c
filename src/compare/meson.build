library_sources += files(
  'advice.c',
  'comparison.c',
  'explanation.c',
  'findings.c',
  'flames.c',
  'gate.c',
  'machine.c',
  'moves.c',
  'outline.c',
  'overall.c',
  'spans.c',
  'tests.c',
)
