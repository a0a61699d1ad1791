#include "linalg/csr_matrix.h"

FmCsrMatrix fm_csr_from_dense(const float *dense, size_t size)
{
    size_t entries = 0;
    for (size_t at = 0; at < size * size; at++)
        entries += dense[at] > 0;

    FmCsrMatrix matrix = {size, g_new0(uint32_t, size + 1), g_new(uint32_t, entries),
                          g_new(float, entries)};
    uint32_t next = 0;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            if (dense[i * size + j] > 0) {
                matrix.column[next] = (uint32_t)j;
                matrix.value[next++] = dense[i * size + j];
            }
        }
        matrix.start[i + 1] = next;
    }
    return matrix;
}

void fm_csr_clear(FmCsrMatrix *matrix)
{
    g_free(matrix->start);
    g_free(matrix->column);
    g_free(matrix->value);
    *matrix = (FmCsrMatrix){0};
}
