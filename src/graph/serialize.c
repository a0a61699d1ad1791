/* A graph in a session file. Nothing that is loaded is trusted: every index is checked against what
 * it indexes, and every number against the range that the arithmetic needs. W is not stored: few
 * methods use it, and it follows from the rest. */
#include "base/shared_progress.h"
#include "graph/graph_private.h"

#include <math.h>

static const char SIGMA[] = "graph.sigma", EXACT[] = "graph.q.exact";
static const char CENTRES[] = "graph.centres", MEMBERS[] = "graph.members";
static const char DISTINCT[] = "graph.distinct";
static const char Z_NODE[] = "graph.z.node", Z_PART[] = "graph.z.part";
static const char CODES[] = "graph.q.codes", STRONGEST[] = "graph.q.strongest";

static const double LARGEST_VALUE = 1e30; /* in the exact Q */

/* Of a symmetric matrix, the rows of the lower triangle are stored end to end. */
static size_t triangle(size_t side)
{
    return side * (side + 1) / 2;
}

static void give_symmetric(FmNamedArrays *arrays, const char *name, const void *matrix, size_t side,
                           size_t size)
{
    char *packed = g_malloc_n(triangle(side), size);
    for (size_t i = 0; i < side; i++)
        memcpy(packed + triangle(i) * size, (const char *)matrix + i * side * size, (i + 1) * size);
    fm_arrays_give(arrays, name, packed, triangle(side) * size);
}

/* Takes `packed`. */
static void *unpack_symmetric(void *packed, size_t side, size_t size)
{
    char *matrix = g_realloc_n(packed, side * side, size);
    for (size_t i = side; i-- > 0;)
        memmove(matrix + i * side * size, matrix + triangle(i) * size, (i + 1) * size);
    fm_triangle_mirror(matrix, side, size);
    return matrix;
}

void fm_graph_save(const FmGraph *graph, FmNamedArrays *arrays)
{
    const size_t n = graph->nodes, parts = graph->items * graph->blend.width;
    if (graph->exact) {
        fm_arrays_copy(arrays, SIGMA, &graph->sigma, sizeof graph->sigma);
        give_symmetric(arrays, EXACT, graph->exact, n, sizeof(double));
        return;
    }
    fm_arrays_lend_matrix(arrays, CENTRES, &graph->centres);
    fm_arrays_lend(arrays, Z_NODE, graph->blend.node, parts * sizeof(uint16_t));
    fm_arrays_lend(arrays, Z_PART, graph->blend.part, parts);
    fm_arrays_lend(arrays, MEMBERS, graph->members, graph->items * sizeof(uint32_t));
    fm_arrays_lend(arrays, DISTINCT, graph->distinct, n * sizeof(uint32_t));
    give_symmetric(arrays, CODES, graph->propagator.codes, n, sizeof(uint16_t));
    fm_arrays_lend(arrays, STRONGEST, graph->propagator.strongest,
                   n * graph->propagator.reach * sizeof(uint16_t));
}

static bool take_nodes(FmNamedArrays *arrays, const char *name, size_t count, size_t nodes,
                       uint16_t **values, GError **error)
{
    *values = fm_arrays_take(arrays, name, count, sizeof **values, error);
    uint16_t largest = 0;
    for (size_t i = 0; *values && i < count; i++)
        largest = MAX(largest, (*values)[i]);
    return *values && (largest < nodes || fm_arrays_damaged(error, name));
}

static bool load_blend(FmGraph *graph, FmNamedArrays *arrays, GError **error)
{
    FmBlend *blend = &graph->blend;
    blend->width = fm_arrays_size(arrays, Z_PART) == graph->items ? 1 : FM_BLEND_WIDTH;
    const size_t count = graph->items * blend->width;
    blend->part = fm_arrays_take(arrays, Z_PART, count, 1, error);
    for (size_t at = 0; blend->part && at < count; at += blend->width) {
        unsigned sum = 0;
        for (size_t a = 0; a < blend->width; a++)
            sum += blend->part[at + a];
        if (sum != FM_BLEND_UNIT)
            return fm_arrays_damaged(error, Z_PART);
    }
    return blend->part && take_nodes(arrays, Z_NODE, count, graph->nodes, &blend->node, error);
}

static bool load_members(FmGraph *graph, FmNamedArrays *arrays, GError **error)
{
    graph->members = fm_arrays_take(arrays, MEMBERS, graph->items, sizeof(uint32_t), error);
    if (graph->members)
        graph->distinct = fm_arrays_take(arrays, DISTINCT, graph->nodes, sizeof(uint32_t), error);
    if (!graph->distinct)
        return false;
    fm_anchors_count_members(graph);
    g_autofree uint16_t *listed_at = g_new0(uint16_t, graph->items); /* one more than the node */
    for (size_t node = 0, count; node < graph->nodes; node++) {
        const uint32_t *members = fm_graph_members(graph, node, &count);
        if (graph->distinct[node] > count)
            return fm_arrays_damaged(error, DISTINCT);
        for (size_t i = 0; i < count && members[i] < graph->items; i++)
            listed_at[members[i]] = (uint16_t)(node + 1);
    }
    /* There are as many members as items, so if each item is listed, all members are sound. */
    for (size_t item = 0; item < graph->items; item++)
        if (listed_at[item] != fm_graph_node_of(graph, item) + 1)
            return fm_arrays_damaged(error, MEMBERS);
    return true;
}

typedef struct {
    FmGraph *graph;
    FmNamedArrays *arrays;
} Loading;

/* Z and Q take equally long. Only Z's thread uses `arrays`: Q's have been taken already. */
static bool load_z_or_q(void *data, size_t is_q, G_GNUC_UNUSED size_t end,
                        G_GNUC_UNUSED size_t worker, GError **error)
{
    const Loading *loading = data;
    FmGraph *graph = loading->graph;
    if (!is_q)
        return load_blend(graph, loading->arrays, error) &&
               load_members(graph, loading->arrays, error);
    graph->propagator.codes =
        unpack_symmetric(graph->propagator.codes, graph->nodes, sizeof(uint16_t));
    fm_propagator_complete(&graph->propagator);
    return true;
}

static bool load_anchors(FmGraph *graph, FmNamedArrays *arrays, const FmMatrix *vectors,
                         GError **error)
{
    if (!fm_arrays_take_matrix(arrays, CENTRES, &graph->centres, error))
        return false;
    const size_t n = graph->nodes = graph->centres.rows;
    graph->items = vectors->rows;
    if (n == 0 || n > MIN(graph->items, FM_MAX_NODES) || graph->centres.columns == 0 ||
        graph->centres.columns != vectors->columns)
        return fm_arrays_damaged(error, CENTRES);
    FmPropagator *q = &graph->propagator;
    *q = (FmPropagator){.nodes = n, .reach = MIN(n, FM_PROPAGATOR_REACH)};
    q->codes = fm_arrays_take(arrays, CODES, triangle(n), sizeof(uint16_t), error);
    return q->codes && take_nodes(arrays, STRONGEST, n * q->reach, n, &q->strongest, error) &&
           fm_parallel_try(2, 1, load_z_or_q, &(Loading){graph, arrays}, NULL, NULL, error);
}

static bool load_gaussian(FmGraph *graph, FmNamedArrays *arrays, const FmMatrix *vectors,
                          GError **error)
{
    const size_t n = vectors->rows;
    if (!fm_arrays_read(arrays, SIGMA, &graph->sigma, sizeof graph->sigma, error))
        return false;
    if (!(graph->sigma > 0 && isfinite(graph->sigma)) || n == 0 || n > FM_MAX_GAUSSIAN_ITEMS)
        return fm_arrays_damaged(error, SIGMA);
    graph->exact = fm_arrays_take(arrays, EXACT, triangle(n), sizeof(double), error);
    if (!graph->exact)
        return false;
    graph->exact = unpack_symmetric(graph->exact, n, sizeof(double));
    for (size_t at = 0; at < n * n; at++)
        if (!(graph->exact[at] >= 0 && graph->exact[at] < LARGEST_VALUE))
            return fm_arrays_damaged(error, EXACT);
    fm_anchors_build(graph, vectors, 0, NULL);
    fm_gaussian_round_q(graph);
    return true;
}

FmGraph *fm_graph_load(FmNamedArrays *arrays, const FmMatrix *vectors, GError **error)
{
    g_autoptr(FmGraph) graph = g_new0(FmGraph, 1);
    const bool loaded = fm_arrays_has(arrays, SIGMA) ? load_gaussian(graph, arrays, vectors, error)
                                                     : load_anchors(graph, arrays, vectors, error);
    return loaded ? g_steal_pointer(&graph) : NULL;
}
