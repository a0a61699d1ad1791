src_files += files(
  'geotransform.c',
  'spatial_index.c',
)
