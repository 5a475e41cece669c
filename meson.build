project(
  'profdiff',
  'c',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DPD_VERSION="@0@"'.format(meson.project_version()), language: ['c', 'cpp'])
add_project_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers', language: 'c')

add_project_arguments('-DPD_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()), language: 'c')

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link,float-cast-overflow', '-fno-sanitize-recover=all', language: 'c')
endif

libraries = [
  dependency('threads'),
  dependency('libisal'),
  dependency('libzstd'),
  dependency('simdjson'),
  dependency('expat'),
  dependency('libdw'),
  dependency('libelf'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  dependency('libpcre2-8'),
  dependency('libutf8proc'),
  # These three are loaded on first use (src/base/library.h).
  dependency('libarchive').partial_dependency(compile_args: true, includes: true),
  dependency('libcurl').partial_dependency(compile_args: true, includes: true),
  dependency('sqlite3').partial_dependency(compile_args: true, includes: true),
  dependency('dl'),
  cc.find_library('iberty'),
  cc.find_library('m'),
]

subdir('web')
subdir('src')

profdiff = executable('profdiff', 'src/cli/main.c', link_whole: commands, dependencies: core_dependency, install: true)

subdir('manual')
doc_directory = get_option('datadir') / 'doc/profdiff'
install_subdir('docs', install_dir: doc_directory, strip_directory: true)
install_data('debian/copyright', install_dir: doc_directory)

subdir('tests/unit')

# Always compiled, so that it cannot fall behind; linked only for fuzzing.
fuzz_target = static_library('fuzz-target', 'tests/fuzz/read.c', dependencies: libraries, include_directories: headers)
if get_option('fuzz')
  executable('fuzz-read', link_whole: fuzz_target, dependencies: core_dependency, link_args: '-fsanitize=fuzzer')
endif
