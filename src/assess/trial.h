/* One method on one sample: the loop of the screen, answered from the truth. */
#pragma once

#include "assess/trial_sample.h"
#include "base/shared_progress.h"

/* A prediction is called sure from this confidence on. */
#define FM_SURE 0.9f

/* How the predictions for the items still unlabeled stand. A share of nothing is NaN. */
typedef struct {
    double labels;        /* given so far, the initial ones too */
    double accuracy;      /* the share that is right */
    double balanced;      /* the mean over the classes of that share */
    double classes_found; /* those that an answer has rightly named */
    double sure_share;    /* the share that is sure */
    double sure_accuracy; /* the share of those that is right */
} FmScore;

typedef struct {
    const size_t *checkpoints; /* the numbers of queries after which to score, ascending */
    size_t checkpoint_count;
    size_t batch; /* queries that are chosen before any of them is answered */
} FmSchedule;

typedef struct {
    const FmTrialSample *sample;
    const FmMatrix *vectors; /* of the sample's items */
    const FmGraph *graph;
    const FmSchedule *schedule;
    FmSharedProgress *progress; /* advanced by each query */
} FmTrial;

/* Gives a score for each checkpoint. */
bool fm_trial_run(const FmTrial *trial, const FmMethod *method, FmScore *scores, GError **error);
