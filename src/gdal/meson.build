module_dir = get_option('prefix') / get_option('libdir') / 'fieldmark'
module_name = 'fieldmark-gdal.so'

src_files += files('loader.c')
src_deps += cc.find_library('dl')
src_args += [
  '-DFM_BIN_DIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
  '-DFM_MODULE_DIR="@0@"'.format(module_dir),
  '-DFM_MODULE_NAME="@0@"'.format(module_name),
]

module_files = files(
  'area.c',
  'geopackage.c',
  'geotiff.c',
  'layers.c',
  'module.c',
  'offline.c',
  'output.c',
  'raster.c',
  'reproject.c',
)

# The module has its own copy of the few helpers that it shares with the library.
module_files += files(
  '../base/error.c',
  '../pool/file.c',
  '../pool/image.c',
)

gdal = dependency('gdal', version: '>= 3.4', required: false, include_type: 'system')
if gdal.found()
  shared_module(
    'fieldmark-gdal',
    module_files,
    name_prefix: '',
    include_directories: src_include,
    dependencies: [gdal, glib, dependency('libxxhash'), cc.find_library('m')],
    link_args: '-Wl,-soname,' + module_name,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: module_dir,
  )
endif
