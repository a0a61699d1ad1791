/* Distances between vectors should tell classes apart, and there are no labels yet. But an item and
 * its nearest neighbours mostly share a class, so the differences between neighbours show how a
 * class varies within itself. That allows a discriminant analysis without labels:
 *
 *   1. Scale each group of numbers to its weight. Let T be the covariance of the n items.
 *   2. Start from the leading axes of T.
 *   3. Find neighbours along the axes. Let N be the mean of d d' over their differences d.
 *   4. The new axes are the leading solutions of T v = value (N + r I) v: the directions in which
 *      the pool varies much and neighbours vary little. Go back to 3 once.
 *
 * The ridge r is proportional to trace(N) / n. So a small sample, which cannot pin N down, gets
 * little more than its principal components. */
#include "features/projection.h"

#include "base/parallel.h"
#include "features/algebra.h"
#include "features/sums.h"

#include <cblas.h>
#include <math.h>

enum {
    NEIGHBOURS = 2,
    ROUNDS = 2,
    ROWS_A_BLOCK = 128,
};

/* Descriptions are logarithms and ratios near 1. A variance far below this is noise, and is not
 * magnified to match the others. */
static const float FAINT_VARIANCE = 1e-4F;
static const float FIRST_WHITENING = 0.2F;   /* the power of an eigenvalue that divides its axis */
static const float EIGENVALUE_FLOOR = 0.02F; /* as a share of the mean eigenvalue */
static const float RIDGE = 0.5F;

/* Step 1: the factor for each number of a centred sample. */
static float *balance(const FmMatrix *sample, const FmLayout *layout)
{
    const size_t size = layout->size;
    g_autofree float *variance = g_new0(float, size);
    for (size_t i = 0; i < sample->rows; i++) {
        const float *row = fm_matrix_row(sample, i);
        for (size_t j = 0; j < size; j++)
            variance[j] += row[j] * row[j] / (float)sample->rows;
    }

    g_autofree const FmGroup **group = g_new0(const FmGroup *, size);
    for (size_t run = 0, j = 0; run < layout->run_count; run++)
        for (size_t i = 0; i < layout->runs[run].count; i++)
            group[j++] = layout->runs[run].group;

    float *scale = g_new(float, size);
    for (size_t j = 0; j < size; j++) {
        const bool mixed = group[j]->mixed_units;
        float total = mixed ? 1 : FAINT_VARIANCE;
        for (size_t k = 0; k < size; k++)
            if (group[k] == group[j])
                total += mixed ? variance[k] / (variance[k] + FAINT_VARIANCE) : variance[k];
        scale[j] = group[j]->weight / sqrtf(total * (mixed ? variance[j] + FAINT_VARIANCE : 1));
    }
    return scale;
}

/* Step 2: the leading axes of T, partly whitened. */
static FmAxes principal_axes(const FmMatrix *total, size_t dimensions)
{
    const float least = EIGENVALUE_FLOOR * fm_algebra_trace(total) / (float)total->rows + FLT_MIN;
    const FmAxes axes = fm_algebra_axes(total, NULL, dimensions);
    for (size_t i = 0; i < dimensions; i++)
        cblas_sscal((int)total->rows, powf(axes.values[i] + least, -FIRST_WHITENING),
                    fm_matrix_row(&axes.vectors, i), 1);
    return axes;
}

typedef struct {
    const FmMatrix *sample;
    FmMatrix points;      /* the sample along the axes, at unit length */
    FmMatrix differences; /* NEIGHBOURS rows for each item */
} Search;

static void subtract_neighbours(void *data, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    const float used = -2; /* below any cosine */
    const Search *search = data;
    const FmMatrix block = {end - begin, search->points.columns,
                            fm_matrix_row(&search->points, begin)};
    g_auto(FmMatrix) cosines = fm_algebra_inner(&block, &search->points);
    for (size_t i = begin; i < end; i++) {
        float *cosine = fm_matrix_row(&cosines, i - begin);
        cosine[i] = used;
        for (size_t k = 0; k < NEIGHBOURS; k++) {
            const size_t nearest = fm_place_of_largest(cosine, cosines.columns);
            cosine[nearest] = used;
            const float *own = fm_matrix_row(search->sample, i);
            const float *other = fm_matrix_row(search->sample, nearest);
            float *difference = fm_matrix_row(&search->differences, i * NEIGHBOURS + k);
            for (size_t j = 0; j < search->sample->columns; j++)
                difference[j] = own[j] - other[j];
        }
    }
}

/* Step 3: N + r I. */
static FmMatrix spread_of_neighbours(const FmMatrix *sample, const FmAxes *axes)
{
    const size_t size = sample->columns;
    Search search = {sample, fm_algebra_inner(sample, &axes->vectors),
                     fm_matrix_new(sample->rows * NEIGHBOURS, size)};
    for (size_t i = 0; i < sample->rows; i++)
        fm_normalise(fm_matrix_row(&search.points, i), search.points.columns);
    fm_parallel_for(sample->rows, ROWS_A_BLOCK, subtract_neighbours, &search);
    const FmMatrix spread = fm_algebra_moments(&search.differences);
    fm_matrix_clear(&search.points);
    fm_matrix_clear(&search.differences);

    const float ridge = RIDGE * (fm_algebra_trace(&spread) + FAINT_VARIANCE) / (float)sample->rows;
    for (size_t j = 0; j < size; j++)
        fm_matrix_row(&spread, j)[j] += ridge;
    return spread;
}

static FmAxes discriminating_axes(const FmMatrix *sample, size_t dimensions)
{
    g_auto(FmMatrix) total = fm_algebra_moments(sample);
    FmAxes axes = principal_axes(&total, dimensions);
    for (size_t round = 0; round < ROUNDS; round++) {
        g_auto(FmMatrix) within = spread_of_neighbours(sample, &axes);
        fm_axes_clear(&axes);
        axes = fm_algebra_axes(&total, &within, dimensions);
    }
    return axes;
}

FmMatrix fm_projection_fit(const FmMatrix *sample, const FmLayout *layout, size_t dimensions)
{
    const size_t size = layout->size;
    dimensions = MIN(dimensions, size);
    g_auto(FmMatrix) scaled = {0, size, NULL};
    fm_matrix_append(&scaled, sample);
    g_autofree float *mean = fm_algebra_centre(&scaled);
    g_autofree float *scale = balance(&scaled, layout);
    for (size_t i = 0; i < scaled.rows; i++)
        for (size_t j = 0; j < size; j++)
            fm_matrix_row(&scaled, i)[j] *= scale[j];

    g_auto(FmAxes) axes = discriminating_axes(&scaled, dimensions);
    const FmMatrix projection = fm_matrix_new(size, 1 + dimensions);
    for (size_t j = 0; j < size; j++) {
        float *row = fm_matrix_row(&projection, j);
        row[0] = mean[j];
        for (size_t axis = 0; axis < dimensions; axis++)
            row[1 + axis] = scale[j] * fm_matrix_row(&axes.vectors, axis)[j];
    }
    return projection;
}

/* Not sgemm, whose rounding depends on where in a batch a row falls. */
FM_VECTORIZED void fm_projection_apply(const FmMatrix *projection, const float *description,
                                       float *vector)
{
    const size_t dimensions = projection->columns - 1;
    memset(vector, 0, dimensions * sizeof(float));
    for (size_t j = 0; j < projection->rows; j++) {
        const float *row = fm_matrix_row(projection, j);
        const float centred = description[j] - row[0];
#pragma omp simd
        for (size_t axis = 0; axis < dimensions; axis++)
            vector[axis] += centred * row[1 + axis];
    }
}
