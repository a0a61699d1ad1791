#include "linalg/matrix.h"

#include "base/parallel.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <xxhash.h>

enum {
    ROWS_PER_BLOCK = 128,
    VALUES_PER_BLOCK = 1 << 20,
    STRIP = 32, /* rows that are transposed together, so that they stay in the cache */
};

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

FmMatrix fm_matrix_sample(const FmMatrix *matrix, size_t most, FmRandom *random)
{
    g_autofree uint32_t *rows = fm_random_sample(random, matrix->rows, most);
    return fm_matrix_gather(matrix, rows, MIN(matrix->rows, most));
}

void fm_matrix_append(FmMatrix *matrix, const FmMatrix *more)
{
    const size_t row_size = matrix->columns * sizeof(float);
    matrix->data = g_realloc_n(matrix->data, matrix->rows + more->rows, row_size);
    memcpy(fm_matrix_row(matrix, matrix->rows), more->data, more->rows * row_size);
    matrix->rows += more->rows;
}

uint32_t *fm_matrix_first_equal(const FmMatrix *matrix)
{
    const size_t bytes = matrix->columns * sizeof(float), slots = 2 * matrix->rows;
    g_autofree uint32_t *table = g_new0(uint32_t, slots); /* row + 1, by open addressing */
    uint32_t *first = g_new(uint32_t, matrix->rows);
    for (uint32_t i = 0; i < matrix->rows; i++) {
        const float *row = fm_matrix_row(matrix, i);
        size_t slot = XXH3_64bits(row, bytes) % slots;
        while (table[slot] && memcmp(row, fm_matrix_row(matrix, table[slot] - 1), bytes) != 0)
            slot = (slot + 1) % slots;
        table[slot] = table[slot] ? table[slot] : i + 1;
        first[i] = table[slot] - 1;
    }
    return first;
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

typedef struct {
    const float *values;
    atomic_bool are_finite;
} Check;

static void check_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Check *check = data;
    if (!fm_floats_within(check->values + begin, end - begin, FLT_MAX))
        check->are_finite = false;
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
    Check check = {data, true};
    fm_parallel_for(count, VALUES_PER_BLOCK, check_block, &check);
    if (!check.are_finite)
        return fm_arrays_damaged(error, name);
    *matrix = (FmMatrix){shape[0], shape[1], g_steal_pointer(&data)};
    return true;
}

float *fm_matrix_centre(const FmMatrix *rows)
{
    g_autofree double *total = g_new0(double, rows->columns);
    for (size_t i = 0; i < rows->rows; i++)
        for (size_t j = 0; j < rows->columns; j++)
            total[j] += fm_matrix_row(rows, i)[j];
    float *mean = g_new(float, rows->columns);
    for (size_t j = 0; j < rows->columns; j++)
        mean[j] = (float)(total[j] / (double)rows->rows);
    for (size_t i = 0; i < rows->rows; i++)
        for (size_t j = 0; j < rows->columns; j++)
            fm_matrix_row(rows, i)[j] -= mean[j];
    return mean;
}

typedef struct {
    const FmMatrix *a, *b;
    CBLAS_TRANSPOSE transpose_b;
    FmMatrix result;
} Product;

/* Some rows of the lower triangle of a' b / n. */
static void moments_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Product *job = data;
    const size_t size = job->a->columns, top = size - end; /* the longest rows are started first */
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)(end - begin), (int)(size - begin),
                (int)job->a->rows, 1 / (float)job->a->rows, job->a->data + top, (int)size,
                job->b->data, (int)size, 0, fm_matrix_row(&job->result, top), (int)size);
}

FmMatrix fm_matrix_cross_moments(const FmMatrix *a, const FmMatrix *b)
{
    const size_t size = a->columns;
    Product job = {a, b, .result = fm_matrix_new(size, size)};
    fm_parallel_for(size, ROWS_PER_BLOCK, moments_block, &job);
    fm_triangle_mirror(job.result.data, size, sizeof(float));
    return job.result;
}

static void product_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Product *job = data;
    const int depth = (int)job->a->columns, columns = (int)job->result.columns;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, job->transpose_b, (int)(end - begin), columns, depth,
                1, fm_matrix_row(job->a, begin), depth, job->b->data, (int)job->b->columns, 0,
                fm_matrix_row(&job->result, begin), columns);
}

FmMatrix fm_matrix_inner(const FmMatrix *a, const FmMatrix *b)
{
    Product job = {a, b, CblasTrans, fm_matrix_new(a->rows, b->rows)};
    fm_parallel_for(a->rows, ROWS_PER_BLOCK, product_block, &job);
    return job.result;
}

FmMatrix fm_matrix_product(const FmMatrix *a, const FmMatrix *b)
{
    Product job = {a, b, CblasNoTrans, fm_matrix_new(a->rows, b->columns)};
    fm_parallel_for(a->rows, ROWS_PER_BLOCK, product_block, &job);
    return job.result;
}

static inline void mirror(char *matrix, size_t side, size_t size)
{
    for (size_t top = 0; top < side; top += STRIP) {
        const size_t bottom = MIN(top + STRIP, side);
        for (size_t j = 0; j < bottom; j++)
            for (size_t i = MAX(top, j + 1); i < bottom; i++)
                memcpy(matrix + (j * side + i) * size, matrix + (i * side + j) * size, size);
    }
}

void fm_triangle_mirror(void *matrix, size_t side, size_t element_size)
{
    /* A constant size makes each copy one move. */
    if (element_size == sizeof(uint16_t))
        mirror(matrix, side, sizeof(uint16_t));
    else
        mirror(matrix, side, element_size);
}
