src_files += files(
  'build.c',
  'cholesky.c',
  'flow.c',
  'gaussian.c',
  'graph.c',
  'kmeans.c',
  'nodes.c',
  'rebuild.c',
  'sparse.c',
  'spread.c',
  'storage.c',
  'triangle.c',
)
