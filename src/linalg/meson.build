src_files += files(
  'cholesky.c',
  'csr_matrix.c',
  'distance.c',
  'eigen.c',
  'kmeans.c',
  'matrix.c',
  'neighbours.c',
  'packed_symmetric.c',
  'sparse_rows.c',
  'vector.c',
)
