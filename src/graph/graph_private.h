/* What a graph holds. */
#pragma once

#include "graph/graph.h"

enum {
    FM_BLEND_WIDTH = 6, /* nodes in the blend of an item that is not itself a node */
    FM_BLEND_UNIT = 255,
};

/* Z. A row's parts add up to FM_BLEND_UNIT, and its first node is the one that the item is of. */
typedef struct {
    size_t width;   /* 1 or FM_BLEND_WIDTH */
    uint16_t *node; /* items x width */
    uint8_t *part;  /* items x width */
} FmBlend;

struct FmGraph {
    size_t items, nodes;
    FmMatrix centres;
    FmBlend blend;
    uint32_t *members;      /* the items, node by node */
    uint32_t *member_start; /* nodes + 1 */
    uint32_t *distinct;     /* by node: its members after so many are copies of earlier items */
    FmPropagator propagator;

    FmCsrMatrix weights; /* of the anchor graph */

    double sigma;  /* of the Gaussian graph, else 0 */
    double *exact; /* its Q, nodes x nodes */
};

static inline size_t fm_graph_node_size(const FmGraph *graph, size_t node)
{
    return graph->member_start[node + 1] - graph->member_start[node];
}

/* Sets member_start from the blend. */
void fm_graph_count_members(FmGraph *graph);

/* Sets the graph's nodes, centres, blend and members. Returns a new array that has for each item
 * the first item with an equal vector. */
uint32_t *fm_anchors_build(FmGraph *graph, const FmMatrix *vectors, uint64_t seed,
                           const FmReporter *reporter);

/* The W of the Gaussian graph (gaussian_graph.c), as a new array for the caller to free. */
double *fm_gaussian_weights(const FmMatrix *vectors, double sigma);

/* Its Q = (I - alpha S)^-1 as a new array, or NULL if alpha is too near 1 for it to be computed. */
double *fm_gaussian_propagator(const FmMatrix *vectors, double sigma, double alpha);

/* The graph in which item i is node i. Takes `exact`, its Q. */
FmGraph *fm_gaussian_graph(const FmMatrix *vectors, double sigma, double *exact);
