/* Dinic's algorithm: number the nodes by their distance from the sources along arcs with room left,
 * fill every path that climbs those levels to a sink, and repeat until no sink is reached. What is
 * still reached then is the sources' side of a minimum cut.
 *
 * A path's narrowest arc is left with exactly no room, so it ends in floating point as it does in
 * integers. */
#include "learn/baselines/max_flow.h"

#include <math.h>

#define UNREACHED UINT32_MAX

typedef struct {
    uint32_t head;    /* the node that it leads to */
    uint32_t reverse; /* the arc back */
    double room;
} Arc;

struct FmFlow {
    size_t nodes;
    uint32_t *start; /* node i has the arcs start[i] to start[i + 1] - 1 */
    Arc *arcs;
    double *capacity;
    uint32_t *level;
    uint32_t *current; /* each node's first arc that may still lead on */
    uint32_t *trail;   /* the search's queue of nodes, and then a path's arcs */
};

static void count_arcs(FmFlow *flow, const double *weights)
{
    const size_t n = flow->nodes;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i + 1; j < n; j++) {
            flow->start[i + 1] += weights[i * n + j] > 0;
            flow->start[j + 1] += weights[i * n + j] > 0;
        }
    }
    for (size_t i = 0; i < n; i++)
        flow->start[i + 1] += flow->start[i];
}

FmFlow *fm_flow_new(const double *weights, size_t nodes)
{
    FmFlow *flow = g_new(FmFlow, 1);
    *flow = (FmFlow){
        .nodes = nodes,
        .start = g_new0(uint32_t, nodes + 1),
        .level = g_new(uint32_t, nodes),
        .current = g_new(uint32_t, nodes),
        .trail = g_new(uint32_t, nodes),
    };
    count_arcs(flow, weights);
    flow->arcs = g_new(Arc, flow->start[nodes]);
    flow->capacity = g_new(double, flow->start[nodes]);
    memcpy(flow->current, flow->start, nodes * sizeof(uint32_t));
    for (uint32_t i = 0; i < nodes; i++) {
        for (uint32_t j = i + 1; j < nodes; j++) {
            if (weights[i * nodes + j] > 0) {
                const uint32_t out = flow->current[i]++, back = flow->current[j]++;
                flow->arcs[out] = (Arc){.head = j, .reverse = back};
                flow->arcs[back] = (Arc){.head = i, .reverse = out};
                flow->capacity[out] = flow->capacity[back] = weights[i * nodes + j];
            }
        }
    }
    return flow;
}

void fm_flow_free(FmFlow *flow)
{
    if (!flow)
        return;
    g_free(flow->start);
    g_free(flow->arcs);
    g_free(flow->capacity);
    g_free(flow->level);
    g_free(flow->current);
    g_free(flow->trail);
    g_free(flow);
}

/* True if a sink is reached. */
static bool find_levels(FmFlow *flow, const FmFlowRole *roles)
{
    size_t queued = 0;
    for (uint32_t i = 0; i < flow->nodes; i++) {
        flow->current[i] = flow->start[i];
        flow->level[i] = roles[i] == FM_FLOW_SOURCE ? 0 : UNREACHED;
        if (roles[i] == FM_FLOW_SOURCE)
            flow->trail[queued++] = i;
    }
    bool reached = false;
    for (size_t next = 0; next < queued; next++) {
        const uint32_t node = flow->trail[next];
        for (uint32_t a = flow->start[node]; a < flow->start[node + 1]; a++) {
            const Arc *arc = &flow->arcs[a];
            if (flow->level[arc->head] != UNREACHED || arc->room <= 0)
                continue;
            flow->level[arc->head] = flow->level[node] + 1;
            if (roles[arc->head] == FM_FLOW_SINK)
                reached = true;
            else
                flow->trail[queued++] = arc->head;
        }
    }
    return reached;
}

/* Moves a node's current arc to one that has room and climbs a level; false if none is left. */
static bool advance(FmFlow *flow, uint32_t node)
{
    for (; flow->current[node] < flow->start[node + 1]; flow->current[node]++) {
        const Arc *arc = &flow->arcs[flow->current[node]];
        if (flow->level[arc->head] == flow->level[node] + 1 && arc->room > 0)
            return true;
    }
    return false;
}

/* Sends all that fits along the trail, and cuts the trail back to before its first full arc. */
static double fill_path(FmFlow *flow, size_t *length)
{
    double amount = INFINITY;
    for (size_t i = 0; i < *length; i++)
        amount = MIN(amount, flow->arcs[flow->trail[i]].room);
    for (size_t i = *length; i--;) {
        Arc *arc = &flow->arcs[flow->trail[i]];
        arc->room -= amount;
        flow->arcs[arc->reverse].room += amount;
        if (arc->room <= 0)
            *length = i;
    }
    return amount;
}

static double fill_paths(FmFlow *flow, const FmFlowRole *roles, uint32_t source)
{
    double total = 0;
    for (size_t length = 0;;) {
        const uint32_t node = length ? flow->arcs[flow->trail[length - 1]].head : source;
        if (roles[node] == FM_FLOW_SINK) {
            total += fill_path(flow, &length);
        } else if (advance(flow, node)) {
            flow->trail[length++] = flow->current[node];
        } else if (length) {
            flow->level[node] = UNREACHED;
            length--;
        } else {
            return total;
        }
    }
}

double fm_flow_cut(FmFlow *flow, const FmFlowRole *roles, bool *inside)
{
    for (size_t a = 0; a < flow->start[flow->nodes]; a++)
        flow->arcs[a].room = flow->capacity[a];
    double total = 0;
    while (find_levels(flow, roles))
        for (uint32_t i = 0; i < flow->nodes; i++)
            if (roles[i] == FM_FLOW_SOURCE)
                total += fill_paths(flow, roles, i);
    for (size_t i = 0; i < flow->nodes; i++)
        inside[i] = flow->level[i] != UNREACHED;
    return total;
}
