src_deps += cc.find_library('csv', has_headers: 'csv.h')
src_files += files(
  'collector.c',
  'cover.c',
  'csv.c',
  'folders.c',
  'jsonl.c',
  'labels.c',
  'layout.c',
  'names.c',
  'numbers.c',
  'reconcile.c',
  'shapes.c',
)
