/* Minimum cuts of an undirected graph, by maximum flow. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FM_FLOW_FREE,
    FM_FLOW_SOURCE,
    FM_FLOW_SINK,
} FmFlowRole;

typedef struct FmFlow FmFlow;

/* The capacities are those above the diagonal of a dense nodes x nodes matrix. */
FmFlow *fm_flow_new(const double *weights, size_t nodes);
void fm_flow_free(FmFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmFlow, fm_flow_free)

/* The weight of a minimum cut between the sources and the sinks. `inside` gets the sources' side:
 * the smallest, if several cuts weigh the same. */
double fm_flow_cut(FmFlow *flow, const FmFlowRole *roles, bool *inside);
