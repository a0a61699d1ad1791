/* From F and the ridge to the chance of each class. */
#pragma once

#include "learn/balance.h"

/* Rows of F at nodes or at items, one column each. */
typedef struct {
    FmMatrix values; /* classes x count, by slot: F, then scores, then chances */
    float *total;    /* s, the sum of the row */
    float *fresh;    /* the part of s that comes from labels too new for the ridge to know */
} FmBelief;

/* Of zeros. */
FmBelief fm_belief_new(size_t classes, size_t count);
void fm_belief_clear(FmBelief *belief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmBelief, fm_belief_clear)

/* Turns F into scores, and sets `total`. The outputs of the ridge have the slots of `fitted`, all
 * of whose classes are in `balance`. */
void fm_belief_score(FmBelief *belief, const FmBalance *balance, const FmMatrix *ridge,
                     const FmBalance *fitted);

/* Turns scores into chances. They are all 0 where no label reaches. */
void fm_belief_calibrate(FmBelief *belief, float sharpness, float eps);

/* In column i of any classes x count scores, the lead of one class over the best of the others. */
float fm_scores_lead(const FmMatrix *scores, size_t i, size_t slot);

/* For each column, the lead of its best class. The caller frees them. */
float *fm_scores_margins(const FmMatrix *scores);
