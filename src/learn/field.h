/* Class scores on the nodes of a graph: what the papers' graph learners have in common. */
#pragma once

#include "learn/learner.h"

typedef struct {
    size_t nodes, classes;
    double *values; /* nodes x classes; owned */
} FmField;

/* Makes it a field of zeros for the state's nodes and classes. */
void fm_field_reset(FmField *field, const FmModelState *state);

/* Makes it Y: how many labels of each class each node has. */
void fm_field_count_labels(FmField *field, const FmModelState *state);

/* Makes it what a fitted learner says of the nodes themselves. */
void fm_field_ask(FmField *field, const FmModelState *state, const FmLearner *learner);

void fm_field_clear(FmField *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmField, fm_field_clear)

static inline double *fm_field_row(const FmField *field, size_t node)
{
    return field->values + node * field->classes;
}

double fm_field_sum(const FmField *field, size_t node);

/* The class with a node's largest value, or FM_NO_CLASS if none is above zero. */
int32_t fm_field_class(const FmField *field, size_t node);

/* The `score` of a learner whose first member is its field. */
void fm_field_score(const void *field, const FmSubjects *subjects, double *scores);
