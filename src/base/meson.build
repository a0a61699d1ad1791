src_files += files(
  'bundle.c',
  'distance.c',
  'draft.c',
  'error.c',
  'json.c',
  'links.c',
  'matrix.c',
  'neighbours.c',
  'parallel.c',
  'random.c',
  'report.c',
  'text.c',
)
