/* The default learner: LLGC's F = QY, updated in place, together with a ridge fit. Its scores are
 * the chances of belief.c. */
#pragma once

#include "learn/belief.h"
#include "learn/learner.h"
#include "learn/survey.h"

extern const FmLearnerType fm_llgc;

/* What the selector sees of a learner that is fitted with live effort. */
typedef struct FmLlgc FmLlgc;

const FmBalance *fm_llgc_balance(const FmLlgc *llgc);
const FmSurvey *fm_llgc_survey(const FmLlgc *llgc);

/* The column of F of the class in a slot: one value a node. */
const float *fm_llgc_column(const FmLlgc *llgc, size_t slot);

/* The chances at the rows of a blend, or at the nodes for NULL, given the ridge's outputs there. */
FmBelief fm_llgc_believe(const FmLlgc *llgc, const FmSparseRows *blend, const FmMatrix *outputs);
