/* What threads that work on one job share: its progress, and the first error. */
#pragma once

#include "base/error.h"
#include "base/reporter.h"

#include <stdatomic.h>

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
