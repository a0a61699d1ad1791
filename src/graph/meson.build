src_files += files(
  'anchor_graph.c',
  'anchors.c',
  'gaussian_graph.c',
  'graph.c',
  'propagator.c',
  'serialize.c',
)
