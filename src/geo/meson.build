src_files += files(
  'geotransform.c',
)
