/* Squared Euclidean distances. */
#pragma once

#include "base/matrix.h"

/* Vectors that many others will be measured against. */
typedef struct {
    FmMatrix centred; /* less their mean, so that an offset costs no precision */
    float *mean;
    float *squared_lengths;
} FmTargets;

FmTargets fm_targets_new(const FmMatrix *vectors);
void fm_targets_clear(FmTargets *targets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTargets, fm_targets_clear)

/* Fills count x targets distances from row-major points, on the calling thread. They come from
 * inner products, so they are good to about 1e-6 of the targets' spread. None is negative. */
void fm_targets_distances(const FmTargets *targets, const float *points, size_t count,
                          float *squared);

/* One distance, from the differences. */
float fm_distance_squared(const float *a, const float *b, size_t length);
