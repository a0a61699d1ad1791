/* Exact nearest neighbours in Euclidean distance, on all cores. */
#pragma once

#include "linalg/sparse_rows.h"

/* For each point its min(k, targets) nearest targets, nearest first and ties to the lowest index.
 * The values are squared distances. */
FmSparseRows fm_neighbours_find(const FmMatrix *points, const FmMatrix *targets, size_t k);

/* The same for each point's min(k, points - 1) nearest other points. */
FmSparseRows fm_neighbours_within(const FmMatrix *points, size_t k);

/* The k smallest of `count` values and where they are, in the same order; k <= count. */
void fm_neighbours_smallest(const float *values, size_t count, size_t k, uint32_t *index,
                            float *smallest);
