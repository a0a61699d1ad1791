/* What a model has been told, as its learner and its selector see it. */
#pragma once

#include "learn/model.h"

/* Never an answer, but the guess at an earlier item of a batch that no label reaches. */
enum {
    FM_PENDING = FM_FILLED - 1
};

typedef struct {
    FmMethod method;
    const FmGraph *graph;
    const FmMatrix *vectors;
    float *areas; /* owned; by item, over their mean; NULL unless the items are regions */

    FmObservation *observations; /* all those in force, oldest first */
    size_t observation_count;
    FmObservation *labels; /* those of them that have a class */
    size_t label_count;
    /* The last so many labels are not answers, but guesses at the earlier items of a batch. */
    size_t guess_count;

    int16_t *answers;       /* for each item its label, or FM_NO_CLASS if it may be asked */
    uint32_t *class_counts; /* labels by class id */
    size_t classes;         /* 1 + the largest class id that has a label */
    size_t classes_seen;    /* how many classes have a label */

    uint32_t *open_counts; /* for each node, how many of its items may be asked */
    uint32_t *next_member; /* for each node, where the first of those is among its members */
    size_t capacity;
} FmModelState;

/* Borrows the graph and the vectors. */
FmModelState fm_model_state_new(const FmMethod *method, const FmGraph *graph,
                                const FmMatrix *vectors);
void fm_model_state_clear(FmModelState *state);

/* Adds an observation of an item that has none, and removes the newest. */
void fm_model_state_push(FmModelState *state, FmObservation observation);
FmObservation fm_model_state_pop(FmModelState *state);

/* The most typical item of a node that may be asked. Its open count is not 0. */
uint32_t fm_model_state_representative(const FmModelState *state, size_t node);

/* Whether all that may be asked at a node is known to equal an item that has been. */
bool fm_model_state_has_only_copies(const FmModelState *state, size_t node);
