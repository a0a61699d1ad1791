/* Keeps the ridge fit off the path from a key to the next picture.
 *
 * Snapshots are made at fixed label counts, a few percent apart, and each comes into force a fixed
 * number of labels later. In between, a thread makes it. Which snapshot is in force depends on the
 * labels alone: if the thread is late the model waits, and never chooses differently. */
#pragma once

#include "learn/minrisk/ridge_snapshot.h"

typedef struct FmRefitScheduler FmRefitScheduler;

/* Borrows the state. */
FmRefitScheduler *fm_refit_scheduler_new(const FmModelState *state, const FmKernel *kernel);
void fm_refit_scheduler_free(FmRefitScheduler *scheduler);

/* Whether the snapshot in force can be had without a wait. If not, the thread is making it. */
bool fm_refit_scheduler_prepare(FmRefitScheduler *scheduler);

/* The snapshot in force for the state as it is now, which has a label that is no guess. It lasts
 * until the next call. `changed` tells whether it differs from that of the last call. */
const FmRidgeSnapshot *fm_refit_scheduler_current(FmRefitScheduler *scheduler, bool *changed);
