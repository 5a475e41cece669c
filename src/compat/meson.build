library_sources += files(
  'collapse.c',
  'columns.c',
  'lines.c',
  'text_stacks.c',
)
