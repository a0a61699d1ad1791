/* MinRisk's look-ahead: the risk that a label at each node is expected to remove. */
#pragma once

#include "graph/propagator.h"
#include "learn/minrisk/posterior.h"

enum {
    FM_LIKELY_ANSWERS = 3 /* the classes that the look-ahead tries one by one at each node */
};

/* The largest P(j|k) of one k, descending. */
typedef struct {
    float probability[FM_LIKELY_ANSWERS];
    uint16_t slot[FM_LIKELY_ANSWERS];
} FmTopClasses;

/* Fills one for each column of a posterior that holds probabilities. */
void fm_top_classes_find(const FmPosterior *posterior, FmTopClasses *top);

/* How many of the strongest entries in each row of Q take part. */
size_t fm_lookahead_reach(const FmPropagator *q);

/* Fills one gain per node, from the probabilities at the nodes, their top classes, and what an
 * error at each node costs: its number of items, or their area. */
void fm_lookahead_gains(const FmPropagator *q, const FmPosterior *posterior,
                        const FmTopClasses *top, const float *weights, float *gains);
