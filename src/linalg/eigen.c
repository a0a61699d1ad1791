#include "linalg/eigen.h"

#include "base/parallel.h"
#include "linalg/vector.h"

#include <cblas.h>
#include <lapacke.h>

enum {
    ROWS_A_BLOCK = 128
};

/* An eigenvalue below this share of the largest may be rounding alone. */
static const float NEGLIGIBLE = 1e-5F;

void fm_eigen_clear(FmEigen *axes)
{
    fm_matrix_clear(&axes->vectors);
    g_clear_pointer(&axes->values, g_free);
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
    CBLAS_TRANSPOSE turn_b;
    FmMatrix result;
} Product;

/* Some rows of the lower triangle of a' a / n. */
static void moments_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Product *job = data;
    const int size = (int)job->a->columns;
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)(end - begin), (int)end,
                (int)job->a->rows, 1 / (float)job->a->rows, job->a->data + begin, size,
                job->a->data, size, 0, fm_matrix_row(&job->result, begin), size);
}

FmMatrix fm_matrix_moments(const FmMatrix *rows)
{
    const size_t size = rows->columns;
    Product job = {.a = rows, .result = fm_matrix_new(size, size)};
    fm_parallel_for(size, ROWS_A_BLOCK, moments_block, &job);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            job.result.data[j * size + i] = job.result.data[i * size + j];
    return job.result;
}

static void product_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Product *job = data;
    const int depth = (int)job->a->columns, columns = (int)job->result.columns;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, job->turn_b, (int)(end - begin), columns, depth, 1,
                fm_matrix_row(job->a, begin), depth, job->b->data, (int)job->b->columns, 0,
                fm_matrix_row(&job->result, begin), columns);
}

FmMatrix fm_matrix_inner(const FmMatrix *a, const FmMatrix *b)
{
    Product job = {a, b, CblasTrans, fm_matrix_new(a->rows, b->rows)};
    fm_parallel_for(a->rows, ROWS_A_BLOCK, product_block, &job);
    return job.result;
}

FmMatrix fm_matrix_product(const FmMatrix *a, const FmMatrix *b)
{
    Product job = {a, b, CblasNoTrans, fm_matrix_new(a->rows, b->columns)};
    fm_parallel_for(a->rows, ROWS_A_BLOCK, product_block, &job);
    return job.result;
}

float fm_matrix_trace(const FmMatrix *square)
{
    float trace = 0;
    for (size_t i = 0; i < square->rows; i++)
        trace += fm_matrix_row(square, i)[i];
    return trace;
}

FmEigen fm_eigen_solve(const FmMatrix *a, const FmMatrix *b, size_t count)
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

    const FmEigen axes = {fm_matrix_new(count, size), g_new0(float, count)};
    for (size_t i = 0; i < count; i++) {
        const size_t from = size - 1 - i;
        memcpy(fm_matrix_row(&axes.vectors, i), vectors + from * size, size * sizeof(float));
        axes.values[i] = MAX(values[from], 0);
    }
    return axes;
}

/* With fewer rows than columns, X X' is smaller than X' X. Its axis u gives their axis X' u. */
static FmEigen axes_of_few(const FmMatrix *rows, size_t count)
{
    g_auto(FmMatrix) products = fm_matrix_inner(rows, rows);
    FmEigen axes = fm_eigen_solve(&products, NULL, count);
    g_auto(FmMatrix) blends = axes.vectors;
    axes.vectors = fm_matrix_product(&blends, rows);
    for (size_t i = 0; i < count; i++) {
        fm_normalise(fm_matrix_row(&axes.vectors, i), rows->columns);
        axes.values[i] /= (float)rows->rows;
    }
    return axes;
}

static FmEigen axes_of_many(const FmMatrix *rows, size_t count)
{
    g_auto(FmMatrix) moments = fm_matrix_moments(rows);
    return fm_eigen_solve(&moments, NULL, count);
}

FmEigen fm_eigen_pca(const FmMatrix *rows, size_t most)
{
    FmEigen axes = rows->rows < rows->columns ? axes_of_few(rows, MIN(most, rows->rows))
                                              : axes_of_many(rows, MIN(most, rows->columns));
    size_t count = 0;
    while (count < axes.vectors.rows && axes.values[count] > NEGLIGIBLE * axes.values[0])
        count++;
    axes.vectors.rows = count;
    return axes;
}
