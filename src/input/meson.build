library_sources += files(
  'archive.c',
  'bombs.c',
  'csv.c',
  'decompress.c',
  'download.c',
  'files_read.c',
  'http.c',
  'json.cpp',
  'json_syntax.c',
  'scan.c',
  'source.c',
  'stream.c',
)
