/* From F and the ridge to the chance of each class.
 *
 *     share_j = v_j F_j / sum(v F)     v_j = 1 / sqrt(n_j surplus_j)
 *     score_j = share_j + (1 - f) ridge_j + f share_j
 *     P_j     = softmax(T score)_j  s / (s + eps)
 *
 * v keeps a class from winning by its number of labels. s is the sum of the row of F, and f the
 * part of s that comes from labels too new for the ridge to know. T grows with the logarithm of the
 * number of labels. eps, the mean of Q, stands for a class that has not been seen: it takes what is
 * left of the chance, which far from all labels is everything. */
#pragma once

#include "learn/balance.h"

/* Rows of F at nodes or at items, one column each. */
typedef struct {
    FmMatrix values; /* classes x count, by slot: F, then scores, then chances */
    float *total;    /* s */
    float *fresh;    /* f s */
} FmBelief;

/* Of zeros. */
FmBelief fm_belief_new(size_t classes, size_t count);
void fm_belief_clear(FmBelief *belief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmBelief, fm_belief_clear)

/* Turns F into scores, and sets `total`. The outputs of the ridge have the slots of `fitted`, all
 * of whose classes are in `balance`. */
void fm_belief_score(FmBelief *belief, const FmBalance *balance, const FmMatrix *ridge,
                     const FmBalance *fitted);

/* Turns scores into chances. */
void fm_belief_calibrate(FmBelief *belief, const FmBalance *balance, float eps);
