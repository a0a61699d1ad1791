/* Exact nearest neighbours in Euclidean distance, on all cores. */
#pragma once

#include "graph/links.h"

/* For each point its min(k, targets) nearest targets, nearest first and ties to the lowest index.
 * The values are squared distances. */
FmLinks fm_neighbours_find(const FmMatrix *points, const FmMatrix *targets, size_t k);

/* The same for each point's min(k, points - 1) nearest other points. */
FmLinks fm_neighbours_within(const FmMatrix *points, size_t k);

/* All squared distances, points x targets, on the calling thread. They come from inner products, so
 * they are good to about 1e-6 of the squared lengths, and never negative. */
void fm_neighbours_distances(const FmMatrix *points, const FmMatrix *targets, float *squared);
