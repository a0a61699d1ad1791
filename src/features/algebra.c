#include "features/algebra.h"

#include "base/parallel.h"

#include <cblas.h>
#include <lapacke.h>

enum {
    ROWS_A_BLOCK = 128
};

void fm_axes_clear(FmAxes *axes)
{
    fm_matrix_clear(&axes->vectors);
    g_clear_pointer(&axes->values, g_free);
}

float *fm_algebra_centre(const FmMatrix *rows)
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

FmMatrix fm_algebra_moments(const FmMatrix *rows)
{
    const size_t size = rows->columns;
    const FmMatrix moments = fm_matrix_new(size, size);
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, (int)size, (int)rows->rows,
                1 / (float)rows->rows, rows->data, (int)size, 0, moments.data, (int)size);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            moments.data[j * size + i] = moments.data[i * size + j];
    return moments;
}

typedef struct {
    const FmMatrix *a, *b;
    FmMatrix product;
} Product;

static void multiply_block(void *data, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    const Product *job = data;
    const int depth = (int)job->a->columns, columns = (int)job->b->rows;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)(end - begin), columns, depth, 1,
                fm_matrix_row(job->a, begin), depth, job->b->data, depth, 0,
                fm_matrix_row(&job->product, begin), columns);
}

FmMatrix fm_algebra_inner(const FmMatrix *a, const FmMatrix *b)
{
    Product job = {a, b, fm_matrix_new(a->rows, b->rows)};
    fm_parallel_for(a->rows, ROWS_A_BLOCK, multiply_block, &job);
    return job.product;
}

FmMatrix fm_algebra_transpose(const FmMatrix *matrix)
{
    const FmMatrix turned = fm_matrix_new(matrix->columns, matrix->rows);
    for (size_t i = 0; i < matrix->rows; i++)
        for (size_t j = 0; j < matrix->columns; j++)
            fm_matrix_row(&turned, j)[i] = fm_matrix_row(matrix, i)[j];
    return turned;
}

float fm_algebra_trace(const FmMatrix *square)
{
    float trace = 0;
    for (size_t i = 0; i < square->rows; i++)
        trace += fm_matrix_row(square, i)[i];
    return trace;
}

FmAxes fm_algebra_axes(const FmMatrix *a, const FmMatrix *b, size_t count)
{
    const size_t size = a->rows, bytes = size * size * sizeof(float);
    const int n = (int)size;
    g_autofree float *vectors = g_memdup2(a->data, bytes);
    g_autofree float *metric = b ? g_memdup2(b->data, bytes) : NULL;
    g_autofree float *values = g_new(float, size);
    const int status =
        b ? LAPACKE_ssygvd(LAPACK_COL_MAJOR, 1, 'V', 'L', n, vectors, n, metric, n, values)
          : LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'L', n, vectors, n, values);
    if (status != 0) /* the matrices are finite, so this is a lack of memory */
        g_error("LAPACK found no eigenvectors (status %d)", status);

    const FmAxes axes = {fm_matrix_new(count, size), g_new(float, count)};
    for (size_t i = 0; i < count; i++) {
        const size_t from = size - 1 - i;
        memcpy(fm_matrix_row(&axes.vectors, i), vectors + from * size, size * sizeof(float));
        axes.values[i] = MAX(values[from], 0);
    }
    return axes;
}
