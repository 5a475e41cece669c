library_sources += files(
  'archive.c',
  'bombs.c',
  'csv.c',
  'decompress.c',
  'json.cpp',
  'json_syntax.c',
  'scan.c',
  'source.c',
  'stream.c',
)
