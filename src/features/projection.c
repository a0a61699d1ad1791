/* Distances between vectors should tell classes apart, and there are no labels yet. But an item and
 * its nearest neighbours mostly share a class, so the differences between neighbours show how a
 * class varies within itself. That allows a discriminant analysis without labels:
 *
 *   1. Scale each group of numbers to its weight. Let T be the covariance of the sample.
 *   2. Find neighbours along the leading axes of T, partly whitened. Let N be the mean of d d' over
 *      the differences d between neighbours.
 *   3. Keep the leading solutions of T v = value (N + r I) v, with r a share of N's mean
 * eigenvalue.
 *
 * These are the directions in which the pool varies much and neighbours vary little. */
#include "features/projection.h"

#include "base/parallel.h"
#include "features/algebra.h"
#include "features/sums.h"

#include <math.h>

enum {
    NEIGHBOURS = 4,
    ROWS_A_BLOCK = 64,
};

/* Descriptions are logarithms and ratios near 1. A spread far below this is noise, and is not
 * magnified to match the others. */
static const float FAINT_SPREAD = 0.01F;
static const float SEARCH_WHITENING = 0.2F;  /* the power of an eigenvalue that divides its axis */
static const float EIGENVALUE_FLOOR = 0.02F; /* as a share of the mean eigenvalue */
static const float RIDGE = 0.6F;

/* Step 1: the factor for each number of a centred sample. */
static float *balance(const FmMatrix *sample, const FmLayout *layout)
{
    const size_t size = layout->size;
    const float faint = FAINT_SPREAD * FAINT_SPREAD;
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
        float total = mixed ? 1 : faint;
        for (size_t k = 0; k < size; k++)
            if (group[k] == group[j])
                total += mixed ? variance[k] / (variance[k] + faint) : variance[k];
        scale[j] = group[j]->weight / sqrtf(total * (mixed ? variance[j] + faint : 1));
    }
    return scale;
}

/* Step 2: the sample as unit vectors among which neighbours are sought. */
static FmMatrix search_space(const FmMatrix *sample, const FmMatrix *total, size_t dimensions)
{
    const float least = EIGENVALUE_FLOOR * fm_algebra_trace(total) / (float)total->rows + FLT_MIN;
    g_auto(FmAxes) axes = fm_algebra_axes(total, NULL, dimensions);
    for (size_t j = 0; j < dimensions; j++)
        axes.values[j] = powf(axes.values[j] + least, -SEARCH_WHITENING);
    const FmMatrix points = fm_algebra_inner(sample, &axes.vectors);
    for (size_t i = 0; i < points.rows; i++) {
        float *point = fm_matrix_row(&points, i);
        for (size_t j = 0; j < dimensions; j++)
            point[j] *= axes.values[j];
        fm_normalise(point, dimensions);
    }
    return points;
}

static FmMatrix neighbour_moments(const FmMatrix *sample, const FmMatrix *points)
{
    const size_t k = MIN(NEIGHBOURS, MAX(sample->rows / 10, 1));
    g_autofree uint32_t *near = g_new(uint32_t, sample->rows * k);
    g_auto(FmMatrix) gram = fm_algebra_inner(points, points);
    g_auto(FmMatrix) differences = fm_matrix_new(sample->rows * k, sample->columns);
    for (size_t i = 0; i < sample->rows; i++) {
        float *row = fm_matrix_row(&gram, i);
        row[i] = -2;
        for (size_t n = 0; n < k; n++) {
            const float best = fm_largest(row, gram.columns);
            size_t j = 0;
            while (row[j] != best)
                j++;
            row[j] = -2;
            float *d = fm_matrix_row(&differences, i * k + n);
            fm_add_scaled(d, fm_matrix_row(sample, i), 1, sample->columns);
            fm_add_scaled(d, fm_matrix_row(sample, j), -1, sample->columns);
        }
    }
    return fm_algebra_moments(&differences);
}

/* Step 3. */
static FmAxes discriminate(const FmMatrix *sample, size_t dimensions)
{
    g_auto(FmMatrix) total = fm_algebra_moments(sample);
    g_auto(FmMatrix) points = search_space(sample, &total, dimensions);
    g_auto(FmMatrix) within = neighbour_moments(sample, &points);
    const float ridge =
        (RIDGE * fm_algebra_trace(&within) + FAINT_SPREAD * FAINT_SPREAD) / (float)within.rows;
    for (size_t j = 0; j < within.rows; j++)
        fm_matrix_row(&within, j)[j] += ridge;
    return fm_algebra_axes(&total, &within, dimensions);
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

    g_auto(FmAxes) axes = discriminate(&scaled, dimensions);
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
