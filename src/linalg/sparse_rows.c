#include "linalg/sparse_rows.h"

FmSparseRows fm_sparse_rows_new(size_t rows, size_t width)
{
    const size_t entries = rows * width;
    return (FmSparseRows){rows, width, g_new0(uint32_t, entries), g_new0(float, entries)};
}

void fm_sparse_rows_clear(FmSparseRows *links)
{
    g_free(links->index);
    g_free(links->value);
    *links = (FmSparseRows){0};
}

void fm_sparse_rows_multiply(const FmSparseRows *links, const double *table, size_t columns,
                             double *product)
{
    for (size_t row = 0; row < links->rows; row++) {
        double *out = product + row * columns;
        memset(out, 0, columns * sizeof *out);
        for (size_t at = row * links->width; at < (row + 1) * links->width; at++)
            for (size_t j = 0; j < columns; j++)
                out[j] += links->value[at] * table[links->index[at] * columns + j];
    }
}
