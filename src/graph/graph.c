#include "graph/graph_private.h"

void fm_graph_free(FmGraph *graph)
{
    if (!graph)
        return;
    fm_matrix_clear(&graph->centres);
    g_free(graph->blend.node);
    g_free(graph->blend.part);
    g_free(graph->members);
    g_free(graph->member_start);
    g_free(graph->distinct);
    fm_propagator_clear(&graph->propagator);
    fm_csr_clear(&graph->weights);
    g_free(graph->exact);
    g_free(graph);
}

void fm_graph_count_members(FmGraph *graph)
{
    graph->member_start = g_new0(uint32_t, graph->nodes + 1);
    for (size_t item = 0; item < graph->items; item++)
        graph->member_start[fm_graph_node_of(graph, item) + 1]++;
    for (size_t node = 0; node < graph->nodes; node++)
        graph->member_start[node + 1] += graph->member_start[node];
}

size_t fm_graph_items(const FmGraph *graph)
{
    return graph->items;
}

size_t fm_graph_nodes(const FmGraph *graph)
{
    return graph->nodes;
}

bool fm_graph_is_gaussian(const FmGraph *graph)
{
    return graph->exact != NULL;
}

const FmMatrix *fm_graph_centres(const FmGraph *graph)
{
    return &graph->centres;
}

const FmPropagator *fm_graph_propagator(const FmGraph *graph)
{
    return &graph->propagator;
}

size_t fm_graph_distinct_members(const FmGraph *graph, size_t node)
{
    return graph->distinct[node];
}

size_t fm_graph_node_of(const FmGraph *graph, size_t item)
{
    return graph->blend.node[item * graph->blend.width];
}

const uint32_t *fm_graph_members(const FmGraph *graph, size_t node, size_t *count)
{
    *count = fm_graph_node_size(graph, node);
    return graph->members + graph->member_start[node];
}

FmSparseRows fm_graph_blend(const FmGraph *graph, const uint32_t *items, size_t count)
{
    const size_t width = graph->blend.width;
    FmSparseRows links = fm_sparse_rows_new(count, width);
    for (size_t i = 0; i < count; i++) {
        for (size_t a = 0; a < width; a++) {
            const size_t at = items[i] * width + a;
            links.index[i * width + a] = graph->blend.node[at];
            links.value[i * width + a] = (float)graph->blend.part[at] / FM_BLEND_UNIT;
        }
    }
    return links;
}

double *fm_graph_dense_weights(const FmGraph *graph)
{
    if (fm_graph_is_gaussian(graph))
        return fm_gaussian_weights(&graph->centres, graph->sigma);

    const FmCsrMatrix *sparse = &graph->weights;
    double *w = g_new0(double, graph->nodes * graph->nodes);
    for (size_t i = 0; i < graph->nodes; i++)
        for (size_t at = sparse->start[i]; at < sparse->start[i + 1]; at++)
            w[i * graph->nodes + sparse->column[at]] = sparse->value[at];
    return w;
}

const double *fm_graph_column(const FmGraph *graph, size_t node, double *scratch)
{
    if (fm_graph_is_gaussian(graph))
        return graph->exact + node * graph->nodes;
    for (size_t i = 0; i < graph->nodes; i++)
        scratch[i] = fm_propagator_at(&graph->propagator, node, i);
    return scratch;
}
