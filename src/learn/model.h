/* A learner and a selector on one pool: it is told the answers, chooses queries and predicts.
 *
 * Everything that a model says is a function of the graph, the method and the list of observations
 * that it was last given. How it came to that list never shows. */
#pragma once

#include "learn/method.h"

/* A label is a class id in [0, FM_MAX_CLASSES), perhaps with gaps, or one of these. */
enum {
    FM_NO_CLASS = -1,
    FM_SKIPPED = -2,  /* not now, and neither are its near twins */
    FM_UNUSABLE = -3, /* never asked again, not spread, not trained on */
    FM_MIXED = -4,    /* the same, but it is ground of several classes, and keeps its prediction */
    FM_FILLED = -5,   /* a stroke gave it a class: not asked, and nothing else follows from it */
};

typedef struct {
    uint32_t item;
    int32_t label;
} FmObservation;

/* By item and then label, as for qsort. */
int fm_observation_compare(const void *a, const void *b);

typedef struct {
    int32_t label;    /* FM_NO_CLASS where no label reaches */
    float confidence; /* the probability that it is right */
} FmPrediction;

typedef enum {
    FM_EFFORT_LIVE,  /* no wait: a costly fit may lag behind the last few labels */
    FM_EFFORT_FINAL, /* from every label */
} FmEffort;

typedef struct FmModel FmModel;

/* Borrows the graph and the vectors. Fails if the graph, which may come from a file, is not one
 * that the resolved method can use. */
FmModel *fm_model_new(const FmMethod *method, const FmGraph *graph, const FmMatrix *vectors,
                      GError **error);
void fm_model_free(FmModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmModel, fm_model_free)

/* Says that the items are regions, with these areas, which it takes. NULL changes nothing. It comes
 * before any observation. */
void fm_model_take_areas(FmModel *model, float *areas);

/* Sets the observations in force: oldest first, at most one per item. The cost follows what differs
 * from the last list: one more at the end adds its column of Q to F, and one fewer is as cheap. */
void fm_model_update(FmModel *model, const FmObservation *observations, size_t count);

/* Whether the model can predict with live effort without a wait. If not, as after an old label has
 * changed, it starts the fit on another thread. Calling this changes no result. */
bool fm_model_prepare(FmModel *model);

/* Borrows a list of items that are not to be chosen. They are predicted like any other. */
void fm_model_exclude(FmModel *model, const uint32_t *items, size_t count);

/* Up to `wanted` items that are useful together, best first; fewer only if no more are unobserved.
 * The `pending` items are being answered elsewhere, and count as if they led the batch. */
size_t fm_model_choose(FmModel *model, const uint32_t *pending, size_t pending_count,
                       uint32_t *chosen, size_t wanted);

/* Predicts the given items, or the first `count` if `items` is NULL. An observed item gets the
 * model's opinion like any other: it is the caller who lets a person's label win. */
void fm_model_predict(FmModel *model, const uint32_t *items, size_t count, FmEffort effort,
                      FmPrediction *predictions);

/* Sets, in place of the last list, the classes that items are known not to have. Such an item is
 * predicted as the best of the other classes, or as FM_NO_CLASS. The order does not matter. */
void fm_model_rule_out(FmModel *model, const FmObservation *pairs, size_t count);

/* Fills FM_MAX_CLASSES probabilities, by class id, before any class is ruled out: the confidence
 * that each would have as the prediction. They may add up to less than 1. */
void fm_model_probabilities(FmModel *model, uint32_t item, FmEffort effort, float *probabilities);

/* Predicts vectors from outside the pool, with final effort. */
void fm_model_predict_vectors(FmModel *model, const FmMatrix *vectors, FmPrediction *predictions);

/* For each observation in force, how well the others support its label: lower is more doubtful,
 * and below 0 they would choose another class. Infinite for one without a class. */
void fm_model_support(FmModel *model, float *margins);
