#include "graph/distance.h"

#include "base/parallel.h"

#include <cblas.h>

FM_VECTORIZED static float subtract_mean(const float *vector, const float *mean, size_t length,
                                         float *centred)
{
    float squared_length = 0;
#pragma omp simd reduction(+ : squared_length)
    for (size_t d = 0; d < length; d++) {
        centred[d] = vector[d] - mean[d];
        squared_length += centred[d] * centred[d];
    }
    return squared_length;
}

FmTargets fm_targets_new(const FmMatrix *vectors)
{
    const size_t count = vectors->rows, length = vectors->columns;
    FmTargets targets = {fm_matrix_new(count, length), g_new0(float, length), g_new(float, count)};
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < length; d++)
            targets.mean[d] += fm_matrix_row(vectors, i)[d] / (float)count;
    for (size_t i = 0; i < count; i++)
        targets.squared_lengths[i] = subtract_mean(fm_matrix_row(vectors, i), targets.mean, length,
                                                   fm_matrix_row(&targets.centred, i));
    return targets;
}

void fm_targets_clear(FmTargets *targets)
{
    fm_matrix_clear(&targets->centred);
    g_free(targets->mean);
    g_free(targets->squared_lengths);
    *targets = (FmTargets){0};
}

FM_VECTORIZED static void add_lengths(float *row, float own, const float *others, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        const float squared = row[j] + own + others[j];
        row[j] = squared > 0 ? squared : 0;
    }
}

void fm_targets_distances(const FmTargets *targets, const float *points, size_t count,
                          float *squared)
{
    const size_t width = targets->centred.rows, length = targets->centred.columns;
    g_autofree float *centred = g_new(float, count *length);
    g_autofree float *lengths = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        lengths[i] =
            subtract_mean(points + i * length, targets->mean, length, centred + i * length);

    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)width, (int)length, -2,
                centred, (int)length, targets->centred.data, (int)length, 0, squared, (int)width);
    for (size_t i = 0; i < count; i++)
        add_lengths(squared + i * width, lengths[i], targets->squared_lengths, width);
}

FM_VECTORIZED float fm_distance_squared(const float *a, const float *b, size_t length)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t d = 0; d < length; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}
