#include "base/shared_progress.h"

#include "base/parallel.h"

typedef struct {
    FmFallibleBody *body;
    void *data;
    FmSharedProgress progress;
} Loop;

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

static void try_block(void *data, size_t begin, size_t end, size_t worker)
{
    Loop *loop = data;
    GError *error = NULL;
    if (atomic_load(&loop->progress.error))
        return;
    if (loop->body(loop->data, begin, end, worker, &error))
        fm_shared_progress_advance(&loop->progress, end - begin);
    else
        fm_shared_progress_fail(&loop->progress, error);
}

bool fm_parallel_try(size_t count, size_t block, FmFallibleBody *body, void *data,
                     const FmReporter *reporter, const char *stage, GError **error)
{
    Loop loop = {body, data, {.reporter = reporter, .stage = stage, .total = count}};
    fm_parallel_for(count, block, try_block, &loop);
    return fm_shared_progress_finish(&loop.progress, error);
}
