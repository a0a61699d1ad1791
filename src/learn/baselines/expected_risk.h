/* Asking about the node whose answer is expected to leave the least risk: eqs. (8) to (10) of the
 * first paper, apart from how a label changes F.
 *
 * The risk is the sum over all items of 1 - max_j P(j|i). The number of items is fixed, so the
 * least risk is the most certainty, the sum of max_j P(j|i). */
#pragma once

#include "learn/selector.h"

/* F as it stands, for the classes that have a label. Each array has one value per node. */
typedef struct {
    const FmModelState *state;
    const FmLearner *learner;
    size_t nodes, classes;
    double *f;      /* one array per class, end to end */
    double *max;    /* m_i = max_j F_ij */
    double *sum;    /* s_i = sum_j F_ij, and DBL_MIN where that is 0, so that 0 / s_i is 0 */
    double *weight; /* the items that a node stands for */
} FmRiskTerms;

static inline const double *fm_risk_column(const FmRiskTerms *now, size_t j)
{
    return now->f + j * now->nodes;
}

/* P(j|k), eq. (4). Where no label reaches k, every class is as likely. */
double fm_risk_probability(const FmRiskTerms *now, size_t k, size_t j);

/* Sets certainty[k], for k in [begin, end), to what is expected after asking about node k. */
typedef void FmExpectedCertainty(const void *data, const FmRiskTerms *now, size_t begin, size_t end,
                                 double *certainty);

/* A selector's `choose`. Until two classes have a label there is no risk, and it asks at random. */
uint32_t fm_risk_choose(const FmModelState *state, const FmLearner *learner,
                        FmExpectedCertainty *forecast, const void *data);
