/* The random part of one trial, the same for every method: the pool, and the answers to it. */
#pragma once

#include "assess/truth.h"
#include "learn/model.h"

typedef struct {
    size_t per_class;  /* items drawn from each class; 0 for all of them */
    size_t initial;    /* right labels of each class that are given before the first query */
    double wrong;      /* the share of queries that are answered with another class */
    bool keep_unknown; /* items without a true class stay in the pool, and are called unusable */
} FmSampleRules;

/* A trial's items are numbered from 0, in the order of their ids. */
typedef struct {
    size_t items, classes;
    uint32_t *ids;    /* in the whole pool */
    int32_t *truth;   /* or FM_NO_CLASS */
    int32_t *answers; /* what the annotator would say */
    FmObservation *initial;
    size_t initial_count;
} FmTrialSample;

/* The sizes depend on the truth and the rules alone, not on the seed. */
FmTrialSample fm_trial_sample_new(const FmTruth *truth, const FmSampleRules *rules, uint64_t seed);
void fm_trial_sample_clear(FmTrialSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTrialSample, fm_trial_sample_clear)
