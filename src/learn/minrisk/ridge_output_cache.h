/* One ridge's outputs for the items that are predicted after every answer, such as those of a map.
 * With thousands of labels, computing them each time would be most of a step. */
#pragma once

#include "learn/minrisk/kernel_ridge.h"

typedef struct FmRidgeCache FmRidgeCache;

/* Borrows the ridge. */
FmRidgeCache *fm_ridge_cache_new(const FmRidge *ridge);
void fm_ridge_cache_free(FmRidgeCache *cache);

/* Computes and keeps the outputs that are missing, unless there would be too many to keep. */
void fm_ridge_cache_prefetch(FmRidgeCache *cache, const uint32_t *items, size_t count);

/* The outputs, classes x count. */
FmMatrix fm_ridge_cache_outputs(const FmRidgeCache *cache, const uint32_t *items, size_t count);
