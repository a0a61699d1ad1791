/* A graph in a session file. Nothing that is loaded is trusted: every index is checked against what
 * it indexes, and every number against the range that the arithmetic needs. */
#include "graph/graph_private.h"
#include "linalg/packed_symmetric.h"

#include <math.h>

static const char SIGMA[] = "graph.sigma", EXACT[] = "graph.q.exact";
static const char CENTRES[] = "graph.centres", MEMBERS[] = "graph.members";
static const char DISTINCT[] = "graph.distinct";
static const char Z_NODE[] = "graph.z.node", Z_PART[] = "graph.z.part";
static const char W_START[] = "graph.w.start", W_COLUMN[] = "graph.w.column";
static const char W_VALUE[] = "graph.w.value";
static const char CODES[] = "graph.q.codes", STRONGEST[] = "graph.q.strongest";

static const double LARGEST_VALUE = 1e30; /* in W or Q */

static void give_triangle(FmNamedArrays *arrays, const char *name, const void *matrix, size_t side,
                          size_t element_size)
{
    fm_arrays_give(arrays, name, fm_triangle_pack(matrix, side, element_size),
                   fm_triangle_count(side) * element_size);
}

void fm_graph_save(const FmGraph *graph, FmNamedArrays *arrays)
{
    const size_t n = graph->nodes;
    if (fm_graph_is_gaussian(graph)) {
        fm_arrays_copy(arrays, SIGMA, &graph->sigma, sizeof graph->sigma);
        give_triangle(arrays, EXACT, graph->exact, n, sizeof(double));
        return;
    }
    const size_t parts = graph->items * graph->blend.width, edges = graph->weights.start[n];
    fm_arrays_lend_matrix(arrays, CENTRES, &graph->centres);
    fm_arrays_lend(arrays, Z_NODE, graph->blend.node, parts * sizeof(uint16_t));
    fm_arrays_lend(arrays, Z_PART, graph->blend.part, parts);
    fm_arrays_lend(arrays, MEMBERS, graph->members, graph->items * sizeof(uint32_t));
    fm_arrays_lend(arrays, DISTINCT, graph->distinct, n * sizeof(uint32_t));
    fm_arrays_lend(arrays, W_START, graph->weights.start, (n + 1) * sizeof(uint32_t));
    fm_arrays_lend(arrays, W_COLUMN, graph->weights.column, edges * sizeof(uint32_t));
    fm_arrays_lend(arrays, W_VALUE, graph->weights.value, edges * sizeof(float));
    give_triangle(arrays, CODES, graph->propagator.codes, n, sizeof(uint16_t));
    fm_arrays_lend(arrays, STRONGEST, graph->propagator.strongest,
                   n * graph->propagator.reach * sizeof(uint16_t));
}

static uint16_t *take_nodes(FmNamedArrays *arrays, const char *name, size_t count, size_t nodes,
                            GError **error)
{
    g_autofree uint16_t *values = fm_arrays_take(arrays, name, count, sizeof *values, error);
    uint16_t largest = 0;
    for (size_t i = 0; values && i < count; i++)
        largest = MAX(largest, values[i]);
    if (largest < nodes)
        return g_steal_pointer(&values);
    fm_arrays_damaged(error, name);
    return NULL;
}

static bool load_centres(FmGraph *graph, FmNamedArrays *arrays, const FmMatrix *vectors,
                         GError **error)
{
    if (!fm_arrays_take_matrix(arrays, CENTRES, &graph->centres, error))
        return false;
    graph->nodes = graph->centres.rows;
    if (graph->nodes == 0 || graph->nodes > MIN(graph->items, FM_MAX_NODES) ||
        graph->centres.columns == 0 || graph->centres.columns != vectors->columns)
        return fm_arrays_damaged(error, CENTRES);
    return true;
}

static bool load_blend(FmGraph *graph, FmNamedArrays *arrays, GError **error)
{
    FmBlend *blend = &graph->blend;
    blend->width = fm_arrays_size(arrays, Z_PART) == graph->items ? 1 : FM_BLEND_WIDTH;
    const size_t count = graph->items * blend->width;
    blend->part = fm_arrays_take(arrays, Z_PART, count, 1, error);
    blend->node = blend->part ? take_nodes(arrays, Z_NODE, count, graph->nodes, error) : NULL;
    if (!blend->node)
        return false;
    for (size_t at = 0; at < count; at += blend->width) {
        unsigned sum = 0;
        for (size_t a = 0; a < blend->width; a++)
            sum += blend->part[at + a];
        if (sum != FM_BLEND_UNIT)
            return fm_arrays_damaged(error, Z_PART);
    }
    return true;
}

static bool load_members(FmGraph *graph, FmNamedArrays *arrays, GError **error)
{
    graph->members = fm_arrays_take(arrays, MEMBERS, graph->items, sizeof(uint32_t), error);
    if (graph->members)
        graph->distinct = fm_arrays_take(arrays, DISTINCT, graph->nodes, sizeof(uint32_t), error);
    if (!graph->distinct)
        return false;
    fm_graph_count_members(graph);
    g_autofree uint16_t *listed_at = g_new0(uint16_t, graph->items); /* one more than the node */
    for (size_t node = 0; node < graph->nodes; node++) {
        if (graph->distinct[node] > fm_graph_node_size(graph, node))
            return fm_arrays_damaged(error, DISTINCT);
        for (size_t at = graph->member_start[node]; at < graph->member_start[node + 1]; at++) {
            const size_t item = graph->members[at];
            if (item >= graph->items)
                return fm_arrays_damaged(error, MEMBERS);
            listed_at[item] = (uint16_t)(node + 1);
        }
    }
    /* There are as many members as items, so if each item is listed, none is listed twice. */
    for (size_t item = 0; item < graph->items; item++)
        if (listed_at[item] != fm_graph_node_of(graph, item) + 1)
            return fm_arrays_damaged(error, MEMBERS);
    return true;
}

/* Rows are visited in order, so the twin of each entry is the next one not yet met in its row. */
static bool is_symmetric_graph(const FmCsrMatrix *w)
{
    g_autofree uint32_t *next = g_memdup2(w->start, w->size * sizeof *next);
    for (size_t i = 0; i < w->size; i++) {
        for (size_t at = w->start[i]; at < w->start[i + 1]; at++) {
            const size_t j = w->column[at];
            if (j >= w->size || j == i || (at > w->start[i] && j <= w->column[at - 1]) ||
                !(w->value[at] > 0 && w->value[at] < LARGEST_VALUE))
                return false;
            const size_t twin = next[j]++;
            if (twin >= w->start[j + 1] || w->column[twin] != i || w->value[twin] != w->value[at])
                return false;
        }
    }
    return true;
}

static bool load_weights(FmCsrMatrix *w, size_t nodes, FmNamedArrays *arrays, GError **error)
{
    w->size = nodes;
    w->start = fm_arrays_take(arrays, W_START, nodes + 1, sizeof *w->start, error);
    if (!w->start)
        return false;
    for (size_t i = 0; i < nodes; i++)
        if (w->start[0] != 0 || w->start[i] > w->start[i + 1])
            return fm_arrays_damaged(error, W_START);

    w->column = fm_arrays_take(arrays, W_COLUMN, w->start[nodes], sizeof *w->column, error);
    if (!w->column)
        return false;
    w->value = fm_arrays_take(arrays, W_VALUE, w->start[nodes], sizeof *w->value, error);
    return w->value && (is_symmetric_graph(w) || fm_arrays_damaged(error, W_VALUE));
}

static bool load_propagator(FmPropagator *propagator, size_t nodes, FmNamedArrays *arrays,
                            GError **error)
{
    *propagator = (FmPropagator){.nodes = nodes, .reach = MIN(nodes, FM_PROPAGATOR_REACH)};
    void *packed = fm_arrays_take(arrays, CODES, fm_triangle_count(nodes), sizeof(uint16_t), error);
    if (!packed)
        return false;
    propagator->codes = fm_triangle_unpack(packed, nodes, sizeof(uint16_t));
    propagator->strongest = take_nodes(arrays, STRONGEST, nodes * propagator->reach, nodes, error);
    if (propagator->strongest)
        fm_propagator_complete(propagator);
    return propagator->strongest != NULL;
}

static bool read_gaussian(FmNamedArrays *arrays, size_t n, double *sigma, double **packed,
                          GError **error)
{
    if (!fm_arrays_read(arrays, SIGMA, sigma, sizeof *sigma, error))
        return false;
    if (!(*sigma > 0 && isfinite(*sigma)) || n == 0 || n > FM_MAX_GAUSSIAN_ITEMS)
        return fm_arrays_damaged(error, SIGMA);
    *packed = fm_arrays_take(arrays, EXACT, fm_triangle_count(n), sizeof(double), error);
    for (size_t at = 0; *packed && at < fm_triangle_count(n); at++)
        if (!((*packed)[at] >= 0 && (*packed)[at] < LARGEST_VALUE))
            return fm_arrays_damaged(error, EXACT);
    return *packed != NULL;
}

static FmGraph *load_gaussian(FmNamedArrays *arrays, const FmMatrix *vectors, GError **error)
{
    double sigma;
    g_autofree double *packed = NULL;
    if (!read_gaussian(arrays, vectors->rows, &sigma, &packed, error))
        return NULL;
    double *exact = fm_triangle_unpack(g_steal_pointer(&packed), vectors->rows, sizeof(double));
    return fm_gaussian_graph(vectors, sigma, exact);
}

FmGraph *fm_graph_load(FmNamedArrays *arrays, const FmMatrix *vectors, GError **error)
{
    if (fm_arrays_has(arrays, SIGMA))
        return load_gaussian(arrays, vectors, error);

    g_autoptr(FmGraph) graph = g_new0(FmGraph, 1);
    graph->items = vectors->rows;
    if (!load_centres(graph, arrays, vectors, error) || !load_blend(graph, arrays, error) ||
        !load_members(graph, arrays, error) ||
        !load_weights(&graph->weights, graph->nodes, arrays, error) ||
        !load_propagator(&graph->propagator, graph->nodes, arrays, error))
        return NULL;
    return g_steal_pointer(&graph);
}
