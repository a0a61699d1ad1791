/* Vectors to nodes, W and Q. */
#pragma once

#include "base/bundle.h"
#include "base/report.h"

typedef struct FmGraph FmGraph;

/* Arrays named "graph.*". Loading checks them against the vectors that the graph was built on. */
void fm_graph_save(const FmGraph *graph, FmBundle *bundle);
FmGraph *fm_graph_load(FmBundle *bundle, const FmMatrix *vectors, GError **error);

void fm_graph_free(FmGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmGraph, fm_graph_free)
