/* The anchors, which are the nodes of the anchor graph, and the items as blends of them. */
#pragma once

#include "graph/graph_private.h"

/* Sets the graph's nodes, centres, blend and members. Returns a new array that has for each item
 * the first item with an equal vector. */
uint32_t *fm_anchors_build(FmGraph *graph, const FmMatrix *vectors, uint64_t seed,
                           const FmReporter *reporter);

/* Each vector as a blend of its nearest centres. */
FmSparseRows fm_anchors_blend(const FmMatrix *vectors, const FmMatrix *centres);
