/* A learner turns labels into class scores. What it says depends on the state alone, never on the
 * order of the calls that led there. */
#pragma once

#include "learn/state.h"

/* Things to score, in the pool or outside it. */
typedef struct {
    FmMatrix vectors;
    FmSparseRows blend;    /* their rows of Z */
    const uint32_t *items; /* borrowed; NULL outside the pool */
} FmSubjects;

FmSubjects fm_subjects_of_items(const FmModelState *state, const uint32_t *items, size_t count);
void fm_subjects_clear(FmSubjects *subjects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmSubjects, fm_subjects_clear)

/* Only create, destroy and score are required. */
typedef struct {
    /* The state, which has no observations yet, outlives the learner. */
    void *(*create)(const FmModelState *state);
    void (*destroy)(void *self);

    /* The state has just gained, or lost, this label as its newest. */
    void (*observe)(void *self, FmObservation label);
    void (*retract)(void *self, FmObservation label);

    /* Called before the calls below, and before the selector, if there is a label and the labels
     * or the effort have changed since the last time. */
    void (*fit)(void *self, FmEffort effort);

    /* These items are about to be scored with live effort, as they may be after every answer. */
    void (*expect)(void *self, const uint32_t *items, size_t count);

    /* Fills subjects x state->classes scores: the largest wins, and a row of zeros means that no
     * label reaches the subject. Classes without a label are ignored. May run on several threads at
     * once. There is at least one label. */
    void (*score)(const void *self, const FmSubjects *subjects, double *scores);

    /* The chance that `best` is right, given a row of scores. Without this it is the best score's
     * share of those above zero. */
    float (*confidence)(const void *self, const double *scores, size_t best);

    /* As fm_model_support, for state->labels, with no fit before it. Without this the model
     * cross-validates. */
    void (*support)(void *self, float *margins);
} FmLearnerType;

typedef struct {
    const FmLearnerType *type;
    void *self;
} FmLearner;
