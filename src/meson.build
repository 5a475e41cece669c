find = ['find', '.', '(', '-name', '*.c', '-o', '-name', '*.cpp', ')']
library_sources = files(run_command(find, '-not', '-path', './cli/*', check: true).stdout().split())
cli_sources = files(run_command(find, '-path', './cli/*', '-not', '-name', 'main.c', check: true).stdout().split())
headers = include_directories('.')

core = static_library('pd', library_sources, embedded_sources, include_directories: headers, dependencies: libraries)
core_dependency = declare_dependency(link_whole: core, include_directories: headers, dependencies: libraries)

# All of the command line but main(), which the manual's generator shares.
commands = static_library('commands', cli_sources, include_directories: headers, dependencies: libraries)
