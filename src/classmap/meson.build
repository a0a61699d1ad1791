src_files += files(
  'class_map.c',
  'ground_area.c',
  'polygonize.c',
)
