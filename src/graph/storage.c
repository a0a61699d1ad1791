/* A graph in a session file. Nothing that is loaded is trusted: every index is checked against what
 * it indexes, and every number against the range that the arithmetic needs. */
#include "graph/gaussian.h"
#include "graph/triangle.h"

#include <math.h>

static const char SIGMA[] = "graph.sigma", EXACT[] = "graph.q.exact";
static const char CENTRES[] = "graph.centres", MEMBERS[] = "graph.members";
static const char DISTINCT[] = "graph.distinct";
static const char Z_NODE[] = "graph.z.node", Z_PART[] = "graph.z.part";
static const char W_START[] = "graph.w.start", W_COLUMN[] = "graph.w.column";
static const char W_VALUE[] = "graph.w.value";
static const char CODES[] = "graph.q.codes", STRONGEST[] = "graph.q.strongest";

static const double LARGEST_VALUE = 1e30; /* in W or Q */

static void give_triangle(FmBundle *bundle, const char *name, const void *matrix, size_t side,
                          size_t element_size)
{
    fm_bundle_give(bundle, name, fm_triangle_pack(matrix, side, element_size),
                   fm_triangle_count(side) * element_size);
}

void fm_graph_save(const FmGraph *graph, FmBundle *bundle)
{
    const size_t n = graph->nodes;
    if (fm_graph_is_gaussian(graph)) {
        fm_bundle_copy(bundle, SIGMA, &graph->sigma, sizeof graph->sigma);
        give_triangle(bundle, EXACT, graph->exact, n, sizeof(double));
        return;
    }
    const size_t parts = graph->items * graph->blend.width, edges = graph->weights.start[n];
    fm_bundle_lend_matrix(bundle, CENTRES, &graph->centres);
    fm_bundle_lend(bundle, Z_NODE, graph->blend.node, parts * sizeof(uint16_t));
    fm_bundle_lend(bundle, Z_PART, graph->blend.part, parts);
    fm_bundle_lend(bundle, MEMBERS, graph->members, graph->items * sizeof(uint32_t));
    fm_bundle_lend(bundle, DISTINCT, graph->distinct, n * sizeof(uint32_t));
    fm_bundle_lend(bundle, W_START, graph->weights.start, (n + 1) * sizeof(uint32_t));
    fm_bundle_lend(bundle, W_COLUMN, graph->weights.column, edges * sizeof(uint32_t));
    fm_bundle_lend(bundle, W_VALUE, graph->weights.value, edges * sizeof(float));
    give_triangle(bundle, CODES, graph->spread.codes, n, sizeof(uint16_t));
    fm_bundle_lend(bundle, STRONGEST, graph->spread.strongest,
                   n * graph->spread.reach * sizeof(uint16_t));
}

static uint16_t *take_nodes(FmBundle *bundle, const char *name, size_t count, size_t nodes,
                            GError **error)
{
    g_autofree uint16_t *values = fm_bundle_take(bundle, name, count, sizeof *values, error);
    uint16_t largest = 0;
    for (size_t i = 0; values && i < count; i++)
        largest = MAX(largest, values[i]);
    if (largest < nodes)
        return g_steal_pointer(&values);
    fm_bundle_damaged(error, name);
    return NULL;
}

static bool load_centres(FmGraph *graph, FmBundle *bundle, const FmMatrix *vectors, GError **error)
{
    if (!fm_bundle_take_matrix(bundle, CENTRES, &graph->centres, error))
        return false;
    graph->nodes = graph->centres.rows;
    if (graph->nodes == 0 || graph->nodes > MIN(graph->items, FM_MAX_NODES) ||
        graph->centres.columns == 0 || graph->centres.columns != vectors->columns)
        return fm_bundle_damaged(error, CENTRES);
    return true;
}

static bool load_blend(FmGraph *graph, FmBundle *bundle, GError **error)
{
    FmBlend *blend = &graph->blend;
    blend->width = fm_bundle_size(bundle, Z_PART) == graph->items ? 1 : FM_BLEND_WIDTH;
    const size_t count = graph->items * blend->width;
    blend->part = fm_bundle_take(bundle, Z_PART, count, 1, error);
    blend->node = blend->part ? take_nodes(bundle, Z_NODE, count, graph->nodes, error) : NULL;
    if (!blend->node)
        return false;
    for (size_t at = 0; at < count; at += blend->width) {
        unsigned sum = 0;
        for (size_t a = 0; a < blend->width; a++)
            sum += blend->part[at + a];
        if (sum != FM_BLEND_UNIT)
            return fm_bundle_damaged(error, Z_PART);
    }
    return true;
}

static bool load_members(FmGraph *graph, FmBundle *bundle, GError **error)
{
    graph->members = fm_bundle_take(bundle, MEMBERS, graph->items, sizeof(uint32_t), error);
    if (graph->members)
        graph->distinct = fm_bundle_take(bundle, DISTINCT, graph->nodes, sizeof(uint32_t), error);
    if (!graph->distinct)
        return false;
    fm_graph_count_members(graph);
    g_autofree bool *listed = g_new0(bool, graph->items);
    for (size_t node = 0; node < graph->nodes; node++) {
        if (graph->distinct[node] > fm_graph_node_size(graph, node))
            return fm_bundle_damaged(error, DISTINCT);
        for (size_t at = graph->member_start[node]; at < graph->member_start[node + 1]; at++) {
            const size_t item = graph->members[at];
            if (item >= graph->items || listed[item] || fm_graph_node_of(graph, item) != node)
                return fm_bundle_damaged(error, MEMBERS);
            listed[item] = true;
        }
    }
    return true;
}

/* Rows are visited in order, so the twin of each entry is the next one not yet met in its row. */
static bool is_symmetric_graph(const FmSparse *w)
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

static bool load_weights(FmSparse *w, size_t nodes, FmBundle *bundle, GError **error)
{
    w->size = nodes;
    w->start = fm_bundle_take(bundle, W_START, nodes + 1, sizeof *w->start, error);
    if (!w->start)
        return false;
    for (size_t i = 0; i < nodes; i++)
        if (w->start[0] != 0 || w->start[i] > w->start[i + 1])
            return fm_bundle_damaged(error, W_START);

    w->column = fm_bundle_take(bundle, W_COLUMN, w->start[nodes], sizeof *w->column, error);
    if (!w->column)
        return false;
    w->value = fm_bundle_take(bundle, W_VALUE, w->start[nodes], sizeof *w->value, error);
    return w->value && (is_symmetric_graph(w) || fm_bundle_damaged(error, W_VALUE));
}

static bool load_spread(FmSpread *spread, size_t nodes, FmBundle *bundle, GError **error)
{
    *spread = (FmSpread){.nodes = nodes, .reach = MIN(nodes, FM_SPREAD_REACH)};
    void *packed = fm_bundle_take(bundle, CODES, fm_triangle_count(nodes), sizeof(uint16_t), error);
    if (!packed)
        return false;
    spread->codes = fm_triangle_unpack(packed, nodes, sizeof(uint16_t));
    spread->strongest = take_nodes(bundle, STRONGEST, nodes * spread->reach, nodes, error);
    if (spread->strongest)
        fm_spread_complete(spread);
    return spread->strongest != NULL;
}

static bool read_gaussian(FmBundle *bundle, size_t n, double *sigma, double **packed,
                          GError **error)
{
    if (!fm_bundle_read(bundle, SIGMA, sigma, sizeof *sigma, error))
        return false;
    if (!(*sigma > 0 && isfinite(*sigma)) || n == 0 || n > FM_MAX_GAUSSIAN_ITEMS)
        return fm_bundle_damaged(error, SIGMA);
    *packed = fm_bundle_take(bundle, EXACT, fm_triangle_count(n), sizeof(double), error);
    for (size_t at = 0; *packed && at < fm_triangle_count(n); at++)
        if (!((*packed)[at] >= 0 && (*packed)[at] < LARGEST_VALUE))
            return fm_bundle_damaged(error, EXACT);
    return *packed != NULL;
}

static FmGraph *load_gaussian(FmBundle *bundle, const FmMatrix *vectors, GError **error)
{
    double sigma;
    g_autofree double *packed = NULL;
    if (!read_gaussian(bundle, vectors->rows, &sigma, &packed, error))
        return NULL;
    double *exact = fm_triangle_unpack(g_steal_pointer(&packed), vectors->rows, sizeof(double));
    return fm_gaussian_graph(vectors, sigma, exact);
}

FmGraph *fm_graph_load(FmBundle *bundle, const FmMatrix *vectors, GError **error)
{
    if (fm_bundle_has(bundle, SIGMA))
        return load_gaussian(bundle, vectors, error);

    g_autoptr(FmGraph) graph = g_new0(FmGraph, 1);
    graph->items = vectors->rows;
    if (!load_centres(graph, bundle, vectors, error) || !load_blend(graph, bundle, error) ||
        !load_members(graph, bundle, error) ||
        !load_weights(&graph->weights, graph->nodes, bundle, error) ||
        !load_spread(&graph->spread, graph->nodes, bundle, error))
        return NULL;
    return g_steal_pointer(&graph);
}
