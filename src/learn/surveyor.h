/* Keeps the ridge fit off the path from a key to the next picture.
 *
 * Surveys are made at fixed label counts, a few percent apart, and each comes into force a fixed
 * number of labels later. In between, a thread makes it. Which survey is in force depends on the
 * labels alone: if the thread is late the model waits, and never chooses differently. */
#pragma once

#include "learn/survey.h"

typedef struct FmSurveyor FmSurveyor;

/* Borrows the state. */
FmSurveyor *fm_surveyor_new(const FmModelState *state, const FmKernel *kernel);
void fm_surveyor_free(FmSurveyor *surveyor);

/* The survey in force for the state as it is now, which has a label that is no guess. It lasts
 * until the next call. `changed` tells whether it differs from that of the last call. */
const FmSurvey *fm_surveyor_current(FmSurveyor *surveyor, bool *changed);
