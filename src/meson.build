src_include = include_directories('.')
src_files = []
src_deps = [
  glib,
  cc.find_library('m'),
  dependency('threads'),
  dependency('libxxhash'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke'),
  dependency('sqlite3', version: '>= 3.37'),
]
src_args = []

subdir('base')
subdir('linalg')
subdir('image')
subdir('geo')
subdir('raster')
subdir('regions')
subdir('pool')
subdir('features')
subdir('graph')
subdir('learn')
subdir('store')
subdir('session')
subdir('classmap')
subdir('import')
subdir('assess')
subdir('export')
subdir('modules')

core = declare_dependency(
  link_with: static_library('fieldmark', src_files, c_args: src_args, dependencies: src_deps),
  include_directories: src_include,
  dependencies: src_deps,
)
