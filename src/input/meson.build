library_sources += files(
  'archive.c',
  'bombs.c',
  'csv.c',
  'decompress.c',
  'files_read.c',
  'json.cpp',
  'json_syntax.c',
  'scan.c',
  'source.c',
  'stream.c',
)
