src_deps += cc.find_library('csv', has_headers: 'csv.h')
src_files += files(
  'annotation_files.c',
  'class_folders.c',
  'class_rasters.c',
  'column_headings.c',
  'csv.c',
  'cut_labels.c',
  'import.c',
  'jsonl.c',
  'label_file.c',
  'legend.c',
  'outdated_rows.c',
  'reference.c',
  'row_collector.c',
  'row_places.c',
  'shapes.c',
  'vector_files.c',
)
