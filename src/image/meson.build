src_files += files(
  'image.c',
  'nodata.c',
  'orientation.c',
  'resample.c',
)
