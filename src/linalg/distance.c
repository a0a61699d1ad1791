#include "linalg/distance.h"

#include "base/parallel.h"

#include <cblas.h>

enum {
    EXTRA_COLUMNS = 2
};

/* Writes factor (vector - mean), and returns |vector - mean|^2. */
FM_VECTORIZED static float centre(const float *vector, const float *mean, size_t length,
                                  float factor, float *centred)
{
    float squared_length = 0;
#pragma omp simd reduction(+ : squared_length)
    for (size_t d = 0; d < length; d++) {
        const float offset = vector[d] - mean[d];
        centred[d] = factor * offset;
        squared_length += offset * offset;
    }
    return squared_length;
}

FmTargets fm_targets_new(const FmMatrix *vectors)
{
    const size_t count = vectors->rows, length = vectors->columns;
    FmTargets targets = {fm_matrix_new(count, length + EXTRA_COLUMNS), g_new0(float, length), 0};
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < length; d++)
            targets.mean[d] += fm_matrix_row(vectors, i)[d] / (float)count;
    for (size_t i = 0; i < count; i++) {
        float *row = fm_matrix_row(&targets.extended, i);
        row[length] = centre(fm_matrix_row(vectors, i), targets.mean, length, -2, row);
        row[length + 1] = 1;
        targets.variance += row[length] / (float)count;
    }
    return targets;
}

void fm_targets_clear(FmTargets *targets)
{
    fm_matrix_clear(&targets->extended);
    g_free(targets->mean);
    *targets = (FmTargets){0};
}

void fm_targets_distances(const FmTargets *targets, const float *points, size_t count,
                          float *squared)
{
    const size_t width = targets->extended.columns, length = width - EXTRA_COLUMNS;
    g_auto(FmMatrix) extended = fm_matrix_new(count, width);
    for (size_t i = 0; i < count; i++) {
        float *row = fm_matrix_row(&extended, i);
        row[length] = 1;
        row[length + 1] = centre(points + i * length, targets->mean, length, 1, row);
    }
    const int others = (int)targets->extended.rows;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, others, (int)width, 1,
                extended.data, (int)width, targets->extended.data, (int)width, 0, squared, others);
}

FM_VECTORIZED float fm_distance_squared(const float *a, const float *b, size_t length)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t d = 0; d < length; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}
