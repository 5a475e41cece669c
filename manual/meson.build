# The manual page and the completions: templates, filled in from the commands' own tables.
generate = executable(
  'generate',
  'generate.c',
  'completions.c',
  'page.c',
  link_whole: commands,
  dependencies: core_dependency,
)

page_source = custom_target(input: 'profdiff.1.scd', output: 'filled.scd', command: [generate, '@INPUT@'], capture: true)
custom_target(
  input: page_source,
  output: 'profdiff.1',
  command: find_program('scdoc'),
  feed: true,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

completions = [
  ['completion.bash', 'profdiff', 'bash-completion/completions'],
  ['completion.zsh', '_profdiff', 'zsh/site-functions'],
  ['completion.fish', 'profdiff.fish', 'fish/vendor_completions.d'],
]
foreach completion : completions
  custom_target(
    input: completion[0],
    output: completion[1],
    command: [generate, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / completion[2],
  )
endforeach
