library_sources = []
folders = [
  'base',
  'input',
  'model',
  'symbols',
  'read',
  'formats',
  'recording',
  'identity',
  'source',
  'store',
  'runs',
  'query',
  'stats',
  'causes',
  'compare',
  'history',
  'output',
  'compat',
  'record',
  'bisect',
  'cli',
]
foreach folder : folders
  subdir(folder)
endforeach
headers = include_directories('.')

core = static_library('pd', library_sources, embedded_sources, include_directories: headers, dependencies: libraries)
core_dependency = declare_dependency(link_whole: core, include_directories: headers, dependencies: libraries)

# All of the command line but main(), which the manual's generator shares.
commands = static_library('commands', cli_sources, include_directories: headers, dependencies: libraries)
