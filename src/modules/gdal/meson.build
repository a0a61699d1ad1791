module_dir = get_option('prefix') / get_option('libdir') / 'fieldmark'
module_name = 'fieldmark-gdal.so'

src_deps += cc.find_library('dl')
src_args += [
  '-DFM_BIN_DIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
  '-DFM_MODULE_DIR="@0@"'.format(module_dir),
  '-DFM_MODULE_NAME="@0@"'.format(module_name),
]

module_files = files(
  'geopackage_writer.c',
  'geotiff_writer.c',
  'module.c',
  'no_network.c',
  'output_dataset.c',
  'raster_reader.c',
  'rasterize_mask.c',
  'reproject.c',
  'vector_reader.c',
)

# The module has its own copy of the few helpers that it shares with the library.
module_files += files(
  '../../base/error.c',
  '../../base/file.c',
  '../../image/image.c',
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
