/* One simulated labeling run: a method chooses the queries, and the true classes answer them. */
#pragma once

#include "assess/scene_truth.h"
#include "base/shared_progress.h"
#include "learn/model.h"

typedef struct {
    double hold_out;   /* the share of each class that is kept out of the pool, to be scored on */
    size_t per_class;  /* items drawn from the rest of each class; 0 for all of them */
    size_t initial;    /* right labels of each class that are given before the first query */
    double wrong;      /* the share of queries that are answered with another class */
    bool keep_unknown; /* items without a true class stay in the pool, and are called unusable */
    const FmMapTruth
        *map; /* or NULL. With it, mixed items stay too, and the whole map is scored. */
} FmSampleRules;

/* The same for every method. A trial's items are numbered from 0, in the order of their ids. */
typedef struct {
    size_t items, classes;
    const FmMapTruth *map; /* as in the rules */
    uint32_t *ids;         /* in the whole pool */
    int32_t *truth;        /* or FM_NO_CLASS */
    int32_t *answers;      /* what the annotator would say */
    FmObservation *initial;
    size_t initial_count;
    uint32_t *held_ids; /* of the held-out items, in the whole pool */
    int32_t *held_truth;
    size_t held_count;
} FmTrialSample;

/* How many items of a class of `size` are held out. One always stays. */
size_t fm_trial_held_count(const FmSampleRules *rules, size_t size);

/* The sizes depend on the truth and the rules alone, not on the seed. */
FmTrialSample fm_trial_sample_new(const FmTruth *truth, const FmSampleRules *rules, uint64_t seed);
void fm_trial_sample_clear(FmTrialSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTrialSample, fm_trial_sample_clear)

/* A prediction is called sure from this confidence on. */
#define FM_SURE 0.9f

/* How the predictions for the items still unlabeled stand. A share of nothing is NaN. Every
 * figure is a double. */
typedef struct {
    double labels;        /* given so far, the initial ones too */
    double accuracy;      /* the share that is right */
    double balanced;      /* the mean over the classes of that share */
    double classes_found; /* those that an answer has rightly named */
    double sure_share;    /* the share that is sure */
    double sure_accuracy; /* the share of those that is right */

    double held_out_accuracy; /* the share of the held-out items that is right */

    /* NaN unless the whole map is scored. */
    FmMapScore map;
    double unclear; /* the share of the queries that had no clear answer */
} FmScore;

typedef struct {
    const size_t *checkpoints; /* the numbers of queries after which to score, ascending */
    size_t checkpoint_count;
    size_t batch; /* queries that are chosen before any of them is answered */
} FmSchedule;

typedef struct {
    const FmTrialSample *sample;
    const FmMatrix *vectors;      /* of the sample's items */
    const FmMatrix *held_vectors; /* of its held-out items */
    const float *areas;           /* of the whole pool, if its items are regions */
    const FmGraph *graph;
    const FmSchedule *schedule;
    FmSharedProgress *progress; /* advanced by each query */
} FmTrial;

/* Gives a score for each checkpoint. */
bool fm_trial_run(const FmTrial *trial, const FmMethod *method, FmScore *scores, GError **error);
