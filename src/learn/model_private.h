/* What model.c and predict.c have in common. */
#pragma once

#include "learn/selector.h"

struct FmModel {
    FmModelState state;
    FmLearner learner;
    const FmSelectorType *selector_type;
    void *selector;

    FmObservation *ruled_out; /* sorted by item, then class */
    size_t ruled_out_count;

    bool fitted; /* to the labels as they are, with this effort: */
    FmEffort effort;
    const uint32_t *excluded;
    size_t excluded_count;
};

/* Brings the learner up to date. */
void fm_model_fit(FmModel *model, FmEffort effort);
