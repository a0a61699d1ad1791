/* Parallel work that can fail: its threads share one progress count and keep the first error. */
#pragma once

#include "base/error.h"
#include "base/reporter.h"

#include <stdatomic.h>

/* Like FmParallelBody, but returns false after setting `error`. */
typedef bool FmFallibleBody(void *data, size_t begin, size_t end, size_t worker, GError **error);

/* fm_parallel_for that reports each finished block under `stage`. After the first failure it starts
 * no more blocks, and returns that error. */
bool fm_parallel_try(size_t count, size_t block, FmFallibleBody *body, void *data,
                     const FmReporter *reporter, const char *stage, GError **error);

/* The same state, for a job that spans several loops or counts other steps than the loop's. */
typedef struct {
    const FmReporter *reporter;
    const char *stage;
    size_t total;
    atomic_size_t done;
    GError *_Atomic error;
} FmSharedProgress;

void fm_shared_progress_advance(FmSharedProgress *progress, size_t steps);

/* Takes the error. */
void fm_shared_progress_fail(FmSharedProgress *progress, GError *error);

/* Whether no thread failed. Hands the error on if one did. */
bool fm_shared_progress_finish(FmSharedProgress *progress, GError **error);
