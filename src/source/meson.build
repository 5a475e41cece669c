library_sources += files(
  'function_heads.c',
  'map_files.c',
  'map_fit.c',
  'map_search.c',
  'mapping.c',
  'originals.c',
  'outcomes.c',
  'rewriting.c',
  'script.c',
  'source_map.c',
)
