src_deps += cc.find_library('csv', has_headers: 'csv.h')
src_files += files(
  'class_folders.c',
  'column_headings.c',
  'csv.c',
  'import.c',
  'jsonl.c',
  'label_file.c',
  'outdated_rows.c',
  'row_collector.c',
  'vector_files.c',
)
