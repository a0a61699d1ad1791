/* A selector chooses the item to ask about. The model makes batches from single choices. */
#pragma once

#include "learn/learner.h"

typedef struct {
    /* Both optional, for scratch memory and caches. The state outlives the selector. */
    void *(*create)(const FmModelState *state);
    void (*destroy)(void *self);

    /* Both optional: the state has just gained, or lost, this observation as its newest. */
    void (*observe)(void *self, FmObservation observation);
    void (*retract)(void *self, FmObservation observation);

    /* An item whose state->answers is FM_NO_CLASS, of which there is at least one. It is a function
     * of the state alone, with ties to the lowest id. There may be no labels yet; if there are, the
     * learner is fitted. */
    uint32_t (*choose)(void *self, const FmModelState *state, const FmLearner *learner);

    bool blind; /* it never looks at the learner, which then need not be fitted */
} FmSelectorType;
