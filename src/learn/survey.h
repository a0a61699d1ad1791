/* A ridge fit to the first so many labels, and what it says about the items that may be asked next.
 * It is made once and then serves many steps, each of which only reads it. */
#pragma once

#include "learn/ridge.h"
#include "learn/state.h"

typedef struct {
    const FmGraph *graph;
    uint64_t seed;
    FmObservation *labels; /* a copy */
    size_t label_count;
    FmKernel kernel;
    atomic_bool cancelled;

    FmRidge *ridge;
    float sharpness;   /* T */
    FmMatrix at_nodes; /* outputs at each node's most typical item without a label */

    /* The items that the ridge is least sure of, at most one a node. */
    uint32_t *hard_items;
    FmSparseRows hard_blend;
    FmMatrix at_hard_items;
} FmSurvey;

/* A survey still to be made, of at least one of the state's labels. */
FmSurvey *fm_survey_new(const FmModelState *state, const FmKernel *kernel, size_t label_count);
void fm_survey_free(FmSurvey *survey);

/* Does the work. It does not touch the state, so it may run on another thread. */
void fm_survey_make(FmSurvey *survey);

/* Whether it is of exactly the state's first `label_count` labels. */
bool fm_survey_matches(const FmSurvey *survey, const FmModelState *state, size_t label_count);
