/* Novelty detection: how far vectors lie from a pool, relative to its items' own spacing. */
#pragma once

#include "features/features.h"

/* One factor per row of `vectors`, for the caller to free: 1 for a vector that is like the pool's,
 * and falling to 0 for one that is not. A large pool is sampled, and the first of the items
 * `kept` (a GArray of uint32_t) join the sample. All vectors come from `features`. */
float *fm_novelty_weights(const FmFeatures *features, const FmPool *pool,
                          const FmMatrix *pool_vectors, const GArray *kept,
                          const FmMatrix *vectors);
