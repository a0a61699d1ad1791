/* MinRisk's look-ahead: the risk that a label at each node is expected to remove. */
#pragma once

#include "graph/spread.h"
#include "learn/belief.h"

enum {
    FM_LIKELY_ANSWERS = 3 /* the seen classes that the look-ahead tries at each node */
};

/* P(j|k) for one k. */
typedef struct {
    float chance[FM_LIKELY_ANSWERS]; /* descending */
    uint16_t slot[FM_LIKELY_ANSWERS];
    float unseen;
} FmOdds;

/* Fills one for each column of a belief that holds chances. */
void fm_odds_find(const FmBelief *belief, float eps, FmOdds *odds);

/* F as the look-ahead sees it, by slot. */
typedef struct {
    size_t classes;              /* may be 0 */
    const float *const *columns; /* one value a node */
    const float *scales;         /* what each column is multiplied by */
    float novelty;               /* and what the label of an unseen class is; at least 1 */
} FmScaledColumns;

/* How many of the strongest entries in each row of Q take part. */
size_t fm_gain_reach(const FmSpread *q);

/* Fills one gain a node, from one set of odds and one weight a node. */
void fm_gain_compute(const FmSpread *q, const FmScaledColumns *f, const FmOdds *odds,
                     const float *weights, float *gains);
