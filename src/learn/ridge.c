#include "learn/ridge.h"

#include "base/parallel.h"
#include "base/random.h"
#include "graph/neighbours.h"
#include "learn/decay.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>

enum {
    BLOCK = 64,            /* vectors in one product */
    TASK = 4 * BLOCK,      /* and in one parallel task */
    EXAMINED_PER_KEPT = 8, /* bounds the search for the labels that matter */
};

static const float PENALTY = 0.01F;
static const float SURPLUS_PENALTY = 0.1F;
static const float KERNEL_WIDTH = 1.0F;

float fm_ridge_scale(const FmMatrix *vectors)
{
    g_auto(FmTargets) targets = fm_targets_new(vectors);
    const float variance =
        cblas_sasum((int)vectors->rows, targets.squared_lengths, 1) / (float)vectors->rows;
    return variance > 0 ? KERNEL_WIDTH * sqrtf(2 * variance) : 1;
}

static bool is_cancelled(const FmRidge *ridge)
{
    return ridge->kernel.cancelled && *ridge->kernel.cancelled;
}

FM_VECTORIZED static void distances_to_kernel(float *values, size_t count, float rate)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fm_decay(sqrtf(values[i]) * rate);
}

static void kernel_rows(const FmRidge *ridge, const float *points, size_t count, float *rows)
{
    fm_targets_distances(&ridge->targets, points, count, rows);
    distances_to_kernel(rows, count * ridge->coefficients.columns, 1 / ridge->kernel.scale);
}

/* Writes columns of `outputs` from `first` on. Every product has BLOCK rows, wanted or not: the
 * order in which BLAS sums depends on the shape, and an item's bits must not depend on company. */
static void apply(const FmRidge *ridge, const FmMatrix *vectors, FmMatrix *outputs, size_t first)
{
    const size_t size = ridge->coefficients.columns, classes = ridge->balance.count;
    g_autofree float *points = g_new0(float, vectors->columns *BLOCK);
    g_autofree float *rows = g_new(float, size *BLOCK);
    g_autofree float *product = g_new(float, classes *BLOCK);
    for (size_t begin = 0; begin < vectors->rows && !is_cancelled(ridge); begin += BLOCK) {
        const size_t count = MIN(BLOCK, vectors->rows - begin);
        memcpy(points, fm_matrix_row(vectors, begin), count * vectors->columns * sizeof *points);
        kernel_rows(ridge, points, BLOCK, rows);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)classes, BLOCK, (int)size, 1,
                    ridge->coefficients.data, (int)size, rows, (int)size, 0, product, BLOCK);
        for (size_t j = 0; j < classes; j++)
            for (size_t i = 0; i < count; i++)
                fm_matrix_row(outputs, j)[first + begin + i] =
                    product[j * BLOCK + i] + ridge->mean[j];
    }
}

FmMatrix fm_ridge_apply(const FmRidge *ridge, const FmMatrix *vectors)
{
    FmMatrix outputs = fm_matrix_new(ridge->balance.count, vectors->rows);
    apply(ridge, vectors, &outputs, 0);
    return outputs;
}

typedef struct {
    const FmRidge *ridge;
    const uint32_t *items;
    FmMatrix result;
} Job;

static void apply_task(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Job *job = data;
    g_auto(FmMatrix) vectors =
        fm_matrix_gather(job->ridge->kernel.vectors, job->items + begin, end - begin);
    apply(job->ridge, &vectors, &job->result, begin);
}

FmMatrix fm_ridge_apply_items(const FmRidge *ridge, const uint32_t *items, size_t count)
{
    Job job = {ridge, items, fm_matrix_new(ridge->balance.count, count)};
    fm_parallel_for(count, TASK, apply_task, &job);
    return job.result;
}

static void kernel_task(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    Job *job = data;
    g_auto(FmMatrix) vectors =
        fm_matrix_gather(job->ridge->kernel.vectors, job->items + begin, end - begin);
    if (!is_cancelled(job->ridge))
        kernel_rows(job->ridge, vectors.data, vectors.rows, fm_matrix_row(&job->result, begin));
}

/* The items of the labels at `positions`, or of all for NULL. */
static uint32_t *items_of(const FmObservation *labels, const uint32_t *positions, size_t count)
{
    uint32_t *items = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = labels[positions ? positions[i] : i].item;
    return items;
}

/* The Cholesky factor of K + L, or NULL if the vectors are too wild to have one. */
static float *factorize(const FmRidge *ridge, const FmObservation *labels)
{
    const size_t size = ridge->coefficients.columns;
    g_autofree uint32_t *items = items_of(labels, ridge->basis, size);
    Job job = {ridge, items, fm_matrix_new(size, size)};
    fm_parallel_for(size, BLOCK, kernel_task, &job);

    g_autofree float *factor = job.result.data;
    for (size_t i = 0; i < size; i++) {
        const size_t slot = ridge->balance.slot[labels[ridge->basis[i]].label];
        factor[i * size + i] = 1 + PENALTY + SURPLUS_PENALTY * (ridge->balance.surplus[slot] - 1);
    }
    if (is_cancelled(ridge) ||
        LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'L', (int)size, factor, (int)size) != 0)
        return NULL;
    return g_steal_pointer(&factor);
}

/* Fits the first `size` labels of the basis. */
static void solve(FmRidge *ridge, const FmObservation *labels, size_t size)
{
    const size_t classes = ridge->balance.count;
    g_autofree uint32_t *items = items_of(labels, ridge->basis, size);
    g_auto(FmMatrix) vectors = fm_matrix_gather(ridge->kernel.vectors, items, size);
    fm_targets_clear(&ridge->targets);
    fm_matrix_clear(&ridge->coefficients);
    ridge->targets = fm_targets_new(&vectors);
    ridge->coefficients = fm_matrix_new(classes, size);

    g_autofree float *factor = factorize(ridge, labels);
    if (!factor)
        return;
    for (size_t j = 0; j < classes; j++)
        for (size_t i = 0; i < size; i++)
            fm_matrix_row(&ridge->coefficients, j)[i] =
                (float)(labels[ridge->basis[i]].label == ridge->balance.id[j]) - ridge->mean[j];
    LAPACKE_spotrs_work(LAPACK_COL_MAJOR, 'L', (int)size, (int)classes, factor, (int)size,
                        ridge->coefficients.data, (int)size);
}

float fm_scores_lead(const FmMatrix *scores, size_t i, size_t slot)
{
    float rival = scores->rows > 1 ? -FLT_MAX : 0;
    for (size_t j = 0; j < scores->rows; j++)
        if (j != slot)
            rival = MAX(rival, fm_matrix_row(scores, j)[i]);
    return fm_matrix_row(scores, slot)[i] - rival;
}

/* Half of the basis is drawn at random, evenly from the classes. The other half is the labels that
 * a fit to the first supports least, which lie where the classes meet. */
static void choose_basis(FmRidge *ridge, const FmObservation *labels, size_t count, size_t size)
{
    const size_t drawn = size / 2, examined = MIN(count - drawn, size * EXAMINED_PER_KEPT);
    g_autofree float *keys = g_new(float, count);
    g_autofree float *least = g_new(float, size);
    for (size_t i = 0; i < count; i++) {
        FmRandom random = {labels[i].item};
        keys[i] = (float)(fm_random_unit(&random) *
                          ridge->balance.labels[ridge->balance.slot[labels[i].label]]);
    }
    fm_neighbours_smallest(keys, count, drawn, ridge->basis, least);
    solve(ridge, labels, drawn);

    for (size_t i = 0; i < drawn; i++)
        keys[ridge->basis[i]] = -1;
    g_autofree uint32_t *rest = g_new(uint32_t, count);
    for (uint32_t i = 0, listed = 0; i < count; i++)
        if (keys[i] >= 0)
            rest[listed++] = i;
    for (size_t i = 0; i < examined; i++)
        rest[i] = rest[i * (count - drawn) / examined];

    g_autofree uint32_t *items = items_of(labels, rest, examined);
    g_auto(FmMatrix) outputs = fm_ridge_apply_items(ridge, items, examined);
    for (size_t i = 0; i < examined; i++)
        keys[i] = fm_scores_lead(&outputs, i, ridge->balance.slot[labels[rest[i]].label]);
    fm_neighbours_smallest(keys, examined, size - drawn, ridge->basis + drawn, least);
    for (size_t i = drawn; i < size; i++)
        ridge->basis[i] = rest[ridge->basis[i]];
}

FmRidge *fm_ridge_fit(const FmKernel *kernel, const FmObservation *labels, size_t count,
                      size_t most)
{
    FmRidge *ridge = g_new0(FmRidge, 1);
    ridge->kernel = *kernel;
    fm_balance_from_labels(&ridge->balance, labels, count);
    for (size_t j = 0; j < ridge->balance.count; j++)
        ridge->mean[j] = 1 / (float)ridge->balance.count;

    const size_t size = MIN(count, most);
    ridge->basis = g_new(uint32_t, size);
    for (uint32_t i = 0; i < size; i++)
        ridge->basis[i] = i;
    if (count > size)
        choose_basis(ridge, labels, count, size);
    solve(ridge, labels, size);
    return ridge;
}

void fm_ridge_free(FmRidge *ridge)
{
    if (!ridge)
        return;
    g_free(ridge->basis);
    fm_targets_clear(&ridge->targets);
    fm_matrix_clear(&ridge->coefficients);
    g_free(ridge);
}

/* Without label i, the output there is y_i - coefficient_i / (K + L)^-1[i,i]. A label outside the
 * basis is left out already. */
FmMatrix fm_ridge_leave_out(const FmRidge *ridge, const FmObservation *labels, size_t count)
{
    const size_t size = ridge->coefficients.columns;
    g_autofree uint32_t *items = items_of(labels, NULL, count);
    FmMatrix outputs = fm_ridge_apply_items(ridge, items, count);
    g_autofree float *inverse = factorize(ridge, labels);
    if (!inverse ||
        LAPACKE_strtri_work(LAPACK_COL_MAJOR, 'L', 'N', (int)size, inverse, (int)size) != 0)
        return outputs;

    for (size_t i = 0; i < size; i++) {
        const float *column = inverse + i * size + i;
        const float diagonal = cblas_sdot((int)(size - i), column, 1, column, 1);
        for (size_t j = 0; j < outputs.rows; j++)
            fm_matrix_row(&outputs, j)[ridge->basis[i]] =
                (float)(labels[ridge->basis[i]].label == ridge->balance.id[j]) -
                fm_matrix_row(&ridge->coefficients, j)[i] / diagonal;
    }
    return outputs;
}
