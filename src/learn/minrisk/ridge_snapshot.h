/* A ridge fit to the first so many labels, and what it says about the items that may be asked next.
 * It is made once and then serves many steps, each of which only reads it. */
#pragma once

#include "learn/minrisk/kernel_ridge.h"
#include "learn/model_state.h"

typedef struct {
    const FmGraph *graph;
    const float *areas; /* as in the state */
    uint64_t seed;
    FmObservation *labels; /* a copy */
    size_t label_count;
    FmKernel kernel;
    atomic_bool cancelled;

    FmRidge *ridge;
    float inverse_temperature; /* T */
    FmMatrix at_nodes;         /* outputs at each node's most typical item without a label */

    /* The items that the ridge is least sure of, at most one per node. */
    uint32_t *hard_items;
    FmSparseRows hard_blend;
    FmMatrix at_hard_items;
} FmRidgeSnapshot;

/* A snapshot still to be made, of at least one of the state's labels. */
FmRidgeSnapshot *fm_ridge_snapshot_new(const FmModelState *state, const FmKernel *kernel,
                                       size_t label_count);
void fm_ridge_snapshot_free(FmRidgeSnapshot *snapshot);

/* Does the work. It does not touch the state, so it may run on another thread. */
void fm_ridge_snapshot_make(FmRidgeSnapshot *snapshot);

/* Whether it is of exactly the state's first `label_count` labels. */
bool fm_ridge_snapshot_matches(const FmRidgeSnapshot *snapshot, const FmModelState *state,
                               size_t label_count);
