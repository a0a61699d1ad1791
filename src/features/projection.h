/* From a long description x to a short vector: y = x A + b, to be scaled to unit length. */
#pragma once

#include "features/feature_groups.h"

enum {
    /* The length of y is one of these. */
    FM_PROJECTION_USUAL = 64,
    FM_PROJECTION_MOST = 2 * FM_PROJECTION_USUAL,
};

/* A projection is the matrix A, with b as one more row. Both kinds are fitted to a sample of
 * descriptions, one per row. */

/* Brings out what tells classes apart. `differences` are those between pairs of variants. */
FmMatrix fm_projection_discriminant(const FmMatrix *descriptions, const FmMatrix *differences,
                                    const FmFeatureGroups *groups);

/* Keeps distances as they are, but for the least of the principal components. */
FmMatrix fm_projection_principal(const FmMatrix *descriptions);

void fm_projection_apply(const FmMatrix *projection, const float *description, float *vector);
