#include "pool/crew.h"

void fm_crew_advance(FmCrew *crew, size_t steps)
{
    const size_t done = atomic_fetch_add(&crew->done, steps) + steps;
    fm_report_progress(crew->reporter, crew->stage, done, crew->total);
}

void fm_crew_fail(FmCrew *crew, GError *error)
{
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&crew->error, &none, error))
        g_error_free(error);
}

bool fm_crew_finish(FmCrew *crew, GError **error)
{
    GError *first = atomic_exchange(&crew->error, NULL);
    if (first)
        g_propagate_error(error, first);
    return !first;
}
