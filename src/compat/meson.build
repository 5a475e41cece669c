library_sources += files(
  'difffolded.c',
  'lines.c',
  'stackcollapse.c',
  'text_stacks.c',
)
