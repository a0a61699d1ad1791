/* What threads that work on one job share: its progress, and the first error. */
#pragma once

#include "base/error.h"
#include "base/report.h"

#include <stdatomic.h>

typedef struct {
    const FmReporter *reporter;
    const char *stage;
    size_t total;
    atomic_size_t done;
    GError *_Atomic error;
} FmCrew;

void fm_crew_advance(FmCrew *crew, size_t steps);

/* Takes the error. */
void fm_crew_fail(FmCrew *crew, GError *error);

/* Whether no thread failed. Hands the error on if one did. */
bool fm_crew_finish(FmCrew *crew, GError **error);
