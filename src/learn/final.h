/* The ridge fit to every label, for predictions that will be kept.
 *
 * With thousands of labels and a large pool, its outputs are most of the cost of an export. So they
 * are first taken at the centres of the nodes and blended, and only the items whose class that
 * leaves in question get their own. */
#pragma once

#include "learn/belief.h"
#include "learn/learner.h"
#include "learn/ridge.h"

typedef struct {
    FmRidge *ridge;
    float sharpness;     /* T */
    FmMatrix at_centres; /* classes x nodes; empty where it would save little */
} FmFinal;

/* The state has a label. */
FmFinal *fm_final_new(const FmModelState *state, const FmKernel *kernel);
void fm_final_free(FmFinal *final);

/* The outputs, classes x subjects. `f` holds the subjects' rows of F, whose slots are `balance`. */
FmMatrix fm_final_outputs(const FmFinal *final, const FmSubjects *subjects, const FmMatrix *f,
                          const FmBalance *balance);
