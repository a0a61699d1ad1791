#include "linalg/matrix.h"

#include "base/parallel.h"

#include <float.h>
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

void fm_arrays_lend_matrix(FmNamedArrays *arrays, const char *name, const FmMatrix *matrix)
{
    g_autofree char *shape_name = g_strconcat(name, ".shape", NULL);
    const uint64_t shape[] = {matrix->rows, matrix->columns};
    fm_arrays_copy(arrays, shape_name, shape, sizeof shape);
    fm_arrays_lend(arrays, name, matrix->data, matrix->rows * matrix->columns * sizeof(float));
}

bool fm_arrays_take_matrix(FmNamedArrays *arrays, const char *name, FmMatrix *matrix,
                           GError **error)
{
    g_autofree char *shape_name = g_strconcat(name, ".shape", NULL);
    uint64_t shape[2];
    if (!fm_arrays_read(arrays, shape_name, shape, sizeof shape, error))
        return false;
    if (shape[0] > UINT32_MAX || shape[1] > UINT32_MAX)
        return fm_arrays_damaged(error, shape_name);

    const size_t count = shape[0] * shape[1];
    g_autofree float *data = fm_arrays_take(arrays, name, count, sizeof(float), error);
    if (!data)
        return false;
    if (!fm_floats_within(data, count, FLT_MAX))
        return fm_arrays_damaged(error, name);
    *matrix = (FmMatrix){shape[0], shape[1], g_steal_pointer(&data)};
    return true;
}
