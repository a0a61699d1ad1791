/* A square sparse matrix in compressed sparse row (CSR) format. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    size_t size;
    uint32_t *start;  /* size + 1: row i holds the entries start[i] to start[i + 1] - 1 */
    uint32_t *column; /* ascending within a row */
    float *value;
} FmCsrMatrix;

/* The entries above zero of a dense size x size matrix. */
FmCsrMatrix fm_csr_from_dense(const float *dense, size_t size);

void fm_csr_clear(FmCsrMatrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmCsrMatrix, fm_csr_clear)
