/* The ridge fit to every label, for predictions that will be kept.
 *
 * With thousands of labels and a large pool, its outputs are most of the cost of an export. So they
 * are first taken at the centres of the nodes and blended, and only the items whose class that
 * leaves in question get their own. At 4,000 labels that takes 0.6 s per million
 * items instead of 8. */
#pragma once

#include "learn/learner.h"
#include "learn/minrisk/kernel_ridge.h"
#include "learn/minrisk/posterior.h"

typedef struct {
    FmRidge *ridge;
    float inverse_temperature; /* T */
    FmMatrix at_centres;       /* classes x nodes; empty where it would save little */
} FmFullFit;

/* The state has a label. */
FmFullFit *fm_full_fit_new(const FmModelState *state, const FmKernel *kernel);
void fm_full_fit_free(FmFullFit *final);

/* The outputs, classes x samples. `f` holds the samples' rows of F, whose slots are `balance`. */
FmMatrix fm_full_fit_outputs(const FmFullFit *final, const FmSamples *samples, const FmMatrix *f,
                             const FmClassBalance *balance);
