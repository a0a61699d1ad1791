#include "base/shared_progress.h"

void fm_shared_progress_advance(FmSharedProgress *progress, size_t steps)
{
    const size_t done = atomic_fetch_add(&progress->done, steps) + steps;
    fm_reporter_progress(progress->reporter, progress->stage, done, progress->total);
}

void fm_shared_progress_fail(FmSharedProgress *progress, GError *error)
{
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&progress->error, &none, error))
        g_error_free(error);
}

bool fm_shared_progress_finish(FmSharedProgress *progress, GError **error)
{
    GError *first = atomic_exchange(&progress->error, NULL);
    if (first)
        g_propagate_error(error, first);
    return !first;
}
