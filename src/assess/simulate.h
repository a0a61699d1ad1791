/* Learning curves: several methods over the same seeded trials. */
#pragma once

#include "assess/trial.h"

typedef struct {
    FmMethod method;         /* resolved */
    const FmMatrix *vectors; /* of the whole pool */
} FmComparedMethod;

/* Trial t has the seed `seed` + t, for its sample, its graphs and its selectors alike. */
typedef struct {
    const FmTruth *truth;
    const float *areas; /* of the whole pool, if its items are regions */
    FmSampleRules rules;
    FmSchedule schedule;
    size_t trials;
    uint64_t seed;
} FmProtocol;

typedef struct {
    FmScore mean; /* of each figure, over the trials that have it */
    FmScore sd;   /* its standard deviation; NaN for a single trial */
} FmCurvePoint;

/* Fails, saying what to do, if a class has too few items for the rules. */
bool fm_simulate_check(const FmProtocol *protocol, GError **error);

/* One row per method, of one point per checkpoint, for the caller to free. It is the same on any
 * number of cores, and whichever other methods are compared. */
FmCurvePoint *fm_simulate(const FmProtocol *protocol, const FmComparedMethod *methods, size_t count,
                          const FmReporter *reporter, GError **error);
