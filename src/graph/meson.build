src_files += files(
  'build.c',
  'distance.c',
  'gaussian.c',
  'graph.c',
  'kmeans.c',
  'links.c',
  'neighbours.c',
  'nodes.c',
  'sparse.c',
  'spread.c',
  'storage.c',
  'triangle.c',
)
