/* A dense matrix of floats in row-major order. */
#pragma once

#include "base/named_arrays.h"
#include "base/random.h"

typedef struct {
    size_t rows, columns;
    float *data; /* owned; from g_malloc */
} FmMatrix;

/* A matrix of zeros. */
FmMatrix fm_matrix_new(size_t rows, size_t columns);
void fm_matrix_clear(FmMatrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmMatrix, fm_matrix_clear)

static inline float *fm_matrix_row(const FmMatrix *matrix, size_t row)
{
    return matrix->data + row * matrix->columns;
}

/* A view of up to `most` rows, from the `first` on. */
static inline FmMatrix fm_matrix_slice(const FmMatrix *matrix, size_t first, size_t most)
{
    return (FmMatrix){MIN(matrix->rows - first, most), matrix->columns,
                      fm_matrix_row(matrix, first)};
}

/* A copy of the given rows, in the given order. */
FmMatrix fm_matrix_gather(const FmMatrix *matrix, const uint32_t *rows, size_t count);

/* A copy of up to `most` random rows, in their order. */
FmMatrix fm_matrix_sample(const FmMatrix *matrix, size_t most, FmRandom *random);

/* Puts the rows of `more`, which has as many columns, below the last. */
void fm_matrix_append(FmMatrix *matrix, const FmMatrix *more);

/* A new array that has for each row the first row with the same bits. */
uint32_t *fm_matrix_first_equal(const FmMatrix *matrix);

/* Whether no value is NaN or larger in magnitude than `bound`. */
bool fm_floats_within(const float *values, size_t count, float bound);

/* Lends the values as `name`, and adds the rows and columns, as uint64, under `name`.shape. */
void fm_arrays_lend_matrix(FmNamedArrays *arrays, const char *name, const FmMatrix *matrix);

/* Removes a matrix whose values are all finite. */
bool fm_arrays_take_matrix(FmNamedArrays *arrays, const char *name, FmMatrix *matrix,
                           GError **error);

/* Subtracts the mean row from every row, and returns it for the caller to free. */
float *fm_matrix_centre(const FmMatrix *rows);

/* The mean of x y' over the rows x of `a` and y of `b`, which must be symmetric. */
FmMatrix fm_matrix_cross_moments(const FmMatrix *a, const FmMatrix *b);

static inline FmMatrix fm_matrix_moments(const FmMatrix *rows)
{
    return fm_matrix_cross_moments(rows, rows);
}

/* The inner products of the rows of `a` with the rows of `b`: a b'. */
FmMatrix fm_matrix_inner(const FmMatrix *a, const FmMatrix *b);

/* The matrix product a b. */
FmMatrix fm_matrix_product(const FmMatrix *a, const FmMatrix *b);

/* Copies the lower triangle of a row-major square of any type over the upper. */
void fm_triangle_mirror(void *matrix, size_t side, size_t element_size);
