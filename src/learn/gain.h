/* MinRisk's look-ahead: the risk that a label at each node is expected to remove. */
#pragma once

#include "graph/propagator.h"
#include "learn/belief.h"

enum {
    FM_LIKELY_ANSWERS = 3 /* the classes that the look-ahead tries one by one at each node */
};

/* The largest P(j|k) of one k, descending. */
typedef struct {
    float chance[FM_LIKELY_ANSWERS];
    uint16_t slot[FM_LIKELY_ANSWERS];
} FmOdds;

/* Fills one for each column of a belief that holds chances. */
void fm_odds_find(const FmBelief *belief, FmOdds *odds);

/* How many of the strongest entries in each row of Q take part. */
size_t fm_gain_reach(const FmPropagator *q);

/* Fills one gain per node, from the chances at the nodes, their odds, and what an error at each
 * node costs: its number of items, or their area. */
void fm_gain_compute(const FmPropagator *q, const FmBelief *belief, const FmOdds *odds,
                     const float *weights, float *gains);
