/* Class scores on the nodes of a graph: what the papers' graph learners have in common. */
#pragma once

#include "learn/learner.h"

typedef struct {
    size_t nodes, classes;
    double *values; /* nodes x classes; owned */
} FmNodeScores;

/* Makes it a field of zeros for the state's nodes and classes. */
void fm_node_scores_reset(FmNodeScores *field, const FmModelState *state);

/* Makes it Y: how many labels of each class each node has. */
void fm_node_scores_count_labels(FmNodeScores *field, const FmModelState *state);

/* Makes it what a fitted learner says of the nodes themselves. */
void fm_node_scores_predict(FmNodeScores *field, const FmModelState *state,
                            const FmLearner *learner);

void fm_node_scores_clear(FmNodeScores *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmNodeScores, fm_node_scores_clear)

static inline double *fm_node_scores_row(const FmNodeScores *field, size_t node)
{
    return field->values + node * field->classes;
}

double fm_node_scores_sum(const FmNodeScores *field, size_t node);

/* The class with a node's largest value, or FM_NO_CLASS if none is above zero. */
int32_t fm_node_scores_class(const FmNodeScores *field, size_t node);

/* The `score` of a learner whose first member is its field. */
void fm_node_scores_blend(const void *field, const FmSamples *samples, double *scores);
