/* A method: a learner, a selector, and the graph that they work on. */
#pragma once

#include "graph/graph.h"

typedef struct {
    const char *learner, *selector;
    bool paper;   /* --preset paper */
    double sigma; /* of the dense Gaussian graph; 0 for the anchor graph */
    double alpha;
    uint64_t seed;
} FmMethod;

/* Fills in what is NULL or 0 from the preset, and points the names at static strings. An unknown
 * name, a number out of range or a pair that makes no sense is a usage error that says what would
 * do. Resolving twice changes nothing. */
bool fm_method_resolve(FmMethod *method, GError **error);

/* Fails, saying what to do, if a resolved method cannot work on a pool of this size. */
bool fm_method_check_size(const FmMethod *method, size_t items, GError **error);

/* Builds the graph that a resolved method needs. */
FmGraph *fm_method_build_graph(const FmMethod *method, const FmMatrix *vectors,
                               const FmReporter *reporter, GError **error);

/* Whether two resolved methods build the same graph. */
bool fm_method_same_graph(const FmMethod *a, const FmMethod *b);
