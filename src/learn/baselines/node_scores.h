/* Class scores on the nodes of a graph: what the papers' graph learners have in common. */
#pragma once

#include "learn/learner.h"

typedef struct {
    size_t nodes, classes;
    double *values; /* nodes x classes; owned */
} FmNodeScores;

/* Sets them to zeros, for the state's nodes and classes. */
void fm_node_scores_reset(FmNodeScores *f, const FmModelState *state);

/* Sets them to Y: how many labels of each class each node has. */
void fm_node_scores_count_labels(FmNodeScores *f, const FmModelState *state);

/* Sets them to what a fitted learner gives the nodes themselves. */
void fm_node_scores_predict(FmNodeScores *f, const FmModelState *state, const FmLearner *learner);

void fm_node_scores_clear(FmNodeScores *f);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmNodeScores, fm_node_scores_clear)

static inline double *fm_node_scores_row(const FmNodeScores *f, size_t node)
{
    return f->values + node * f->classes;
}

double fm_node_scores_sum(const FmNodeScores *f, size_t node);

/* The class with a node's largest value, or FM_NO_CLASS if none is above zero. */
int32_t fm_node_scores_class(const FmNodeScores *f, size_t node);

/* The `score` of a learner whose first member is an FmNodeScores. */
void fm_node_scores_blend(const void *f, const FmSamples *samples, double *scores);
