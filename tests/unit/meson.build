# One executable for each C file here. scripts/build configures anew each time, so it sees a new file.
cmocka = dependency('cmocka', required: get_option('unit_tests'))
if cmocka.found()
  listing = run_command('find', meson.current_source_dir(), '-name', '*.c', '-printf', '%P\n', check: true)
  foreach source : listing.stdout().split()
    executable(
      import('fs').stem(source),
      source,
      link_with: [commands, core],
      include_directories: headers,
      dependencies: [libraries, cmocka],
      link_language: 'cpp',
    )
  endforeach
endif
