/* Squared Euclidean distances.
 *
 * Many at once are one matrix product, since |x - t|^2 = (x, 1, |x|^2) . (-2 t, |t|^2, 1). The mean
 * of the targets is taken as the origin, so that an offset costs no precision. */
#pragma once

#include "linalg/matrix.h"

/* Vectors that many others will be measured against. */
typedef struct {
    FmMatrix extended; /* one row (-2 t, |t|^2, 1) per target */
    float *mean;
    float variance; /* the mean of |t|^2 */
} FmTargets;

FmTargets fm_targets_new(const FmMatrix *vectors);
void fm_targets_clear(FmTargets *targets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTargets, fm_targets_clear)

/* Fills count x targets distances from row-major points, on the calling thread. They are good to
 * about 1e-6 of the targets' variance, so one may be a little below zero. */
void fm_targets_distances(const FmTargets *targets, const float *points, size_t count,
                          float *squared);

/* One distance, from the differences. */
float fm_distance_squared(const float *a, const float *b, size_t length);
