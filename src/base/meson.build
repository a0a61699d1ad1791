src_files += files(
  'bundle.c',
  'draft.c',
  'error.c',
  'json.c',
  'matrix.c',
  'parallel.c',
  'random.c',
  'report.c',
  'text.c',
)
