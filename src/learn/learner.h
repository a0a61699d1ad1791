/* A learner turns labels into class scores. What it says depends on the state alone, never on the
 * order of the calls that led there. */
#pragma once

#include "learn/model_state.h"

/* Things to score, in the pool or outside it. */
typedef struct {
    FmMatrix vectors;
    FmSparseRows blend;    /* their rows of Z */
    const uint32_t *items; /* borrowed; NULL outside the pool */
} FmSamples;

FmSamples fm_samples_of_items(const FmModelState *state, const uint32_t *items, size_t count);
void fm_samples_clear(FmSamples *samples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmSamples, fm_samples_clear)

typedef struct FmCandidates FmCandidates; /* in minrisk/minrisk.h */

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

    /* As fm_model_prepare. There is at least one label. */
    bool (*prepare)(void *self);

    /* These items are about to be scored with live effort, as they may be after every answer. */
    void (*prefetch)(void *self, const uint32_t *items, size_t count);

    /* Fills samples x state->classes scores: the largest wins, and a row of zeros means that no
     * label reaches the sample. Classes without a label are ignored. May run on several threads at
     * once. There is at least one label. */
    void (*score)(const void *self, const FmSamples *samples, double *scores);

    /* From a row of scores, the probability of each class id that has a label. Without this they
     * are the shares of the scores above zero. */
    void (*probabilities)(const void *self, const double *scores, float *probabilities);

    /* As fm_model_support, for state->labels, with no fit before it. Without this the model
     * cross-validates. */
    void (*support)(void *self, float *margins);

    /* For the selectors that method_table.c pairs with the learner, after a fit with live effort.
     */

    /* What the default MinRisk chooses from. */
    FmCandidates (*candidates)(const void *self);

    /* For each node k in [begin, end), a row: how far each node's scores would follow a change in
     * k's, if k were labeled. It is zero if k has a label already. */
    void (*influence)(const void *self, size_t begin, size_t end, double *rows);
} FmLearnerType;

typedef struct {
    const FmLearnerType *type;
    void *self;
} FmLearner;
