library_sources += files(
  'aliases.c',
  'classes.c',
  'clones.c',
  'keys.c',
  'match.c',
  'name_rules.c',
  'names.c',
  'namesakes.c',
  'paths.c',
  'place_aliases.c',
  'places.c',
  'rewriting.c',
)
