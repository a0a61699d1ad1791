src_files += files(
  'class_map.c',
)
