/* From a long description to a short vector: y = (x - mean) A, to be scaled to unit length. */
#pragma once

#include "features/kind.h"

/* Fits the mean and A to a sample of descriptions, one a row. The result has the mean in its first
 * column and A in the others, min(dimensions, layout->size) of them. */
FmMatrix fm_projection_fit(const FmMatrix *sample, const FmLayout *layout, size_t dimensions);

void fm_projection_apply(const FmMatrix *projection, const float *description, float *vector);
