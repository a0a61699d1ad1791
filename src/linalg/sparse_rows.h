/* A sparse matrix with the same number of entries in every row: neighbour lists, and rows of Z. */
#pragma once

#include "linalg/matrix.h"

typedef struct {
    size_t rows, width;
    uint32_t *index; /* rows x width; owned */
    float *value;    /* rows x width; owned */
} FmSparseRows;

/* Links of zeros. */
FmSparseRows fm_sparse_rows_new(size_t rows, size_t width);
void fm_sparse_rows_clear(FmSparseRows *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmSparseRows, fm_sparse_rows_clear)

/* product = links x table. Both are row-major, with `columns` columns. */
void fm_sparse_rows_multiply(const FmSparseRows *links, const double *table, size_t columns,
                             double *product);
