/* From a long description x to a short vector: y = x A + b, to be scaled to unit length. */
#pragma once

#include "features/kind.h"

enum {
    FM_PROJECTED_SIZE = 64
};

/* Fits a projection to a sample of descriptions, one a row, and to the differences between those of
 * some pairs of variants. The result is A, with b as one more row. */
FmMatrix fm_projection_fit(const FmMatrix *descriptions, const FmMatrix *differences,
                           const FmLayout *layout);

void fm_projection_apply(const FmMatrix *projection, const float *description,
                         float vector[FM_PROJECTED_SIZE]);
