/* The anchors, which are the nodes of the anchor graph, and the items as blends of them.
 *
 * Equal vectors count once, so a thousand blank patches are one node and not an island. A small
 * pool has a node for each vector. A larger one has k-means centres, and an item is a blend of its
 * nearest, in proportion to exp(-b (d^2 - d_first^2) / d_last^2). */
#include "graph/graph_private.h"

#include "base/random.h"
#include "linalg/distance.h"
#include "linalg/kmeans.h"
#include "linalg/neighbours.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    USUAL_NODES = 2048,  /* more make no better choices until the pool is far larger */
    ITEMS_PER_NODE = 32, /* at which it gets more, and in the sample that k-means sees */
    CHUNK = 32768,       /* items placed between two reports */
};

static const float BLEND_SHARPNESS = 5.0F; /* b */

/* The two items of a node are equally far from their mean. The first is taken to be this much
 * nearer, so that rounding does not choose between them. */
static const float HEAD_START = 0.999F;

static uint32_t *find_first_equal(const FmMatrix *vectors, size_t *distinct)
{
    const size_t bytes = vectors->columns * sizeof(float), slots = 2 * vectors->rows;
    g_autofree uint32_t *table = g_new0(uint32_t, slots); /* item + 1, by open addressing */
    uint32_t *first = g_new0(uint32_t, vectors->rows);
    *distinct = 0;
    for (uint32_t item = 0; item < vectors->rows; item++) {
        const float *vector = fm_matrix_row(vectors, item);
        size_t slot = XXH3_64bits(vector, bytes) % slots;
        while (table[slot] && memcmp(vector, fm_matrix_row(vectors, table[slot] - 1), bytes) != 0)
            slot = (slot + 1) % slots;
        if (!table[slot]) {
            table[slot] = item + 1;
            ++*distinct;
        }
        first[item] = table[slot] - 1;
    }
    return first;
}

/* At most `wanted` different vectors, in the order of the pool. */
static FmMatrix sample_distinct(const FmMatrix *vectors, const uint32_t *first, size_t distinct,
                                size_t wanted, FmRandom *random)
{
    const size_t count = MIN(wanted, distinct);
    g_autofree uint32_t *picks = fm_random_sample(random, distinct, count);
    for (uint32_t item = 0, rank = 0, done = 0; done < count; item++)
        if (first[item] == item && rank++ == picks[done])
            picks[done++] = item;
    return fm_matrix_gather(vectors, picks, count);
}

FmSparseRows fm_graph_place(const FmGraph *graph, const FmMatrix *vectors)
{
    FmSparseRows links = fm_neighbours_find(vectors, &graph->centres, FM_BLEND_WIDTH);
    for (size_t i = 0; i < links.rows; i++) {
        float *row = links.value + i * links.width, sum = 0;
        const float nearest = row[0], farthest = row[links.width - 1];
        for (size_t a = 0; a < links.width; a++) {
            const float excess = (row[a] - nearest) / farthest;
            row[a] = excess > 0 ? expf(-BLEND_SHARPNESS * excess) : 1;
            sum += row[a];
        }
        for (size_t a = 0; a < links.width; a++)
            row[a] /= sum;
    }
    return links;
}

static void store_blend(FmBlend *blend, size_t item, const uint32_t *nodes, const float *weights)
{
    unsigned left = FM_BLEND_UNIT;
    for (size_t a = blend->width; a-- > 0;) {
        const unsigned part = a ? (unsigned)lrintf(weights[a] * FM_BLEND_UNIT) : left;
        blend->node[item * blend->width + a] = (uint16_t)nodes[a];
        blend->part[item * blend->width + a] = (uint8_t)part;
        left -= part;
    }
}

static void blend_all(FmGraph *graph, const FmMatrix *vectors, const FmReporter *reporter)
{
    for (size_t begin = 0; begin < graph->items; begin += CHUNK) {
        const FmMatrix chunk = {MIN(CHUNK, graph->items - begin), vectors->columns,
                                fm_matrix_row(vectors, begin)};
        g_auto(FmSparseRows) links = fm_graph_place(graph, &chunk);
        for (size_t i = 0; i < chunk.rows; i++)
            store_blend(&graph->blend, begin + i, links.index + i * links.width,
                        links.value + i * links.width);
        fm_reporter_progress(reporter, "building the graph", begin + chunk.rows, graph->items);
    }
}

static void give_each_a_node(FmGraph *graph, const uint32_t *first)
{
    uint16_t next = 0;
    for (size_t item = 0; item < graph->items; item++) {
        graph->blend.node[item] = first[item] == item ? next++ : graph->blend.node[first[item]];
        graph->blend.part[item] = FM_BLEND_UNIT;
    }
}

/* For each item its squared distance from its node, over the number of items that it stands for.
 * A copy of an earlier item is infinitely far. */
static float *measure_oddness(const FmGraph *graph, const FmMatrix *vectors, const uint32_t *first)
{
    g_autofree uint32_t *equals = g_new0(uint32_t, graph->items);
    for (size_t item = 0; item < graph->items; item++)
        equals[first[item]]++;
    float *oddness = g_new(float, graph->items);
    for (size_t item = 0; item < graph->items; item++) {
        const float *centre = fm_matrix_row(&graph->centres, fm_graph_node_of(graph, item));
        const float squared =
            fm_distance_squared(fm_matrix_row(vectors, item), centre, vectors->columns);
        oddness[item] = equals[item] ? squared / (float)equals[item] : INFINITY;
    }
    return oddness;
}

static int compare_oddness(const void *a, const void *b, void *data)
{
    const float *oddness = data;
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    const int order = (oddness[x] > oddness[y]) - (oddness[x] < oddness[y]);
    return order ? order : (x > y) - (x < y);
}

static void list_members(FmGraph *graph, const FmMatrix *vectors, const uint32_t *first)
{
    fm_graph_count_members(graph);
    graph->members = g_new(uint32_t, graph->items);
    graph->distinct = g_new0(uint32_t, graph->nodes);
    g_autofree uint32_t *filled = g_new0(uint32_t, graph->nodes);
    for (uint32_t item = 0; item < graph->items; item++) {
        const size_t node = fm_graph_node_of(graph, item);
        graph->members[graph->member_start[node] + filled[node]++] = item;
        graph->distinct[node] += first[item] == item;
    }
    g_autofree float *oddness = measure_oddness(graph, vectors, first);
    for (size_t node = 0; node < graph->nodes; node++) {
        uint32_t *members = graph->members + graph->member_start[node];
        if (filled[node] > 1) {
            oddness[members[0]] *= HEAD_START;
            qsort_r(members, filled[node], sizeof *members, compare_oddness, oddness);
        }
    }
}

uint32_t *fm_anchors_build(FmGraph *graph, const FmMatrix *vectors, uint64_t seed,
                           const FmReporter *reporter)
{
    size_t distinct;
    uint32_t *first = find_first_equal(vectors, &distinct);
    const size_t most = CLAMP(distinct / ITEMS_PER_NODE, USUAL_NODES, FM_MAX_NODES);
    const size_t width = distinct <= most ? 1 : FM_BLEND_WIDTH;
    graph->blend = (FmBlend){width, g_new(uint16_t, graph->items * width),
                             g_new(uint8_t, graph->items * width)};

    FmRandom random = {seed};
    FmMatrix sample = sample_distinct(vectors, first, distinct, most * ITEMS_PER_NODE, &random);
    if (width == 1) {
        graph->centres = sample;
        give_each_a_node(graph, first);
    } else {
        graph->centres = fm_kmeans(&sample, most, &random);
        fm_matrix_clear(&sample);
        blend_all(graph, vectors, reporter);
    }
    graph->nodes = graph->centres.rows;
    list_members(graph, vectors, first);
    return first;
}
