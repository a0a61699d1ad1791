src_files += files(
  'anchor_graph.c',
  'anchors.c',
  'column_sum.c',
  'gaussian_graph.c',
  'graph.c',
  'propagator.c',
  'serialize.c',
)
