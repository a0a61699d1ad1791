#include "linalg/matrix.h"

#include "base/parallel.h"

#include <math.h>

FmMatrix fm_matrix_new(size_t rows, size_t columns)
{
    return (FmMatrix){rows, columns, g_malloc0_n(rows, columns * sizeof(float))};
}

void fm_matrix_clear(FmMatrix *matrix)
{
    g_free(matrix->data);
    *matrix = (FmMatrix){0};
}

FmMatrix fm_matrix_gather(const FmMatrix *matrix, const uint32_t *rows, size_t count)
{
    FmMatrix copy = fm_matrix_new(count, matrix->columns);
    for (size_t i = 0; i < count; i++)
        memcpy(fm_matrix_row(&copy, i), fm_matrix_row(matrix, rows[i]),
               copy.columns * sizeof(float));
    return copy;
}

void fm_matrix_append(FmMatrix *matrix, const FmMatrix *more)
{
    const size_t row_size = matrix->columns * sizeof(float);
    matrix->data = g_realloc_n(matrix->data, matrix->rows + more->rows, row_size);
    memcpy(fm_matrix_row(matrix, matrix->rows), more->data, more->rows * row_size);
    matrix->rows += more->rows;
}

FM_VECTORIZED bool fm_floats_within(const float *values, size_t count, float bound)
{
    int within = 1;
    for (size_t i = 0; i < count; i++)
        within &= fabsf(values[i]) <= bound;
    return within;
}
