src_deps += [dependency('libpng'), dependency('libjpeg'), dependency('libexif'), dependency('zlib')]

src_files += files(
  'array.c',
  'array_images.c',
  'formats.c',
  'idx_header.c',
  'jpeg.c',
  'jpeg_encode.c',
  'label_array.c',
  'npy_header.c',
  'png.c',
  'raster.c',
)
