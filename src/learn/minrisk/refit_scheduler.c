#include "learn/minrisk/refit_scheduler.h"

enum {
    KEPT = 4,        /* snapshots, so that looking ahead and undoing need no new one */
    PROMPT = 16,     /* up to this many labels a snapshot is quick, and is made at once */
    GROWTH = 16,     /* from one snapshot to the next the labels grow by 1 / GROWTH */
    MOST_STEP = 256, /* or by this many, if that is less */
    LEAST_LAG = 2,   /* one label in which the last may be taken back, and one for the work */
    LAG_GROWTH = 32, /* the lag grows by one for so many labels, */
    MOST_LAG = 64,   /* up to this */
    UNFELT = 256,    /* up to this many labels a snapshot takes a few milliseconds */
};

struct FmRefitScheduler {
    const FmModelState *state;
    FmKernel kernel;
    FmRidgeSnapshot *kept[KEPT]; /* the most recently used first */
    FmRidgeSnapshot *ahead;      /* being made by the thread */
    GThread *thread;
    atomic_bool finished; /* the thread */
};

FmRefitScheduler *fm_refit_scheduler_new(const FmModelState *state, const FmKernel *kernel)
{
    FmRefitScheduler *scheduler = g_new0(FmRefitScheduler, 1);
    scheduler->state = state;
    scheduler->kernel = *kernel;
    return scheduler;
}

static FmRidgeSnapshot *wait_for_ahead(FmRefitScheduler *scheduler)
{
    g_thread_join(g_steal_pointer(&scheduler->thread));
    return g_steal_pointer(&scheduler->ahead);
}

static void cancel_ahead(FmRefitScheduler *scheduler)
{
    if (!scheduler->ahead)
        return;
    scheduler->ahead->cancelled = true;
    fm_ridge_snapshot_free(wait_for_ahead(scheduler));
}

void fm_refit_scheduler_free(FmRefitScheduler *scheduler)
{
    cancel_ahead(scheduler);
    for (size_t i = 0; i < KEPT; i++)
        fm_ridge_snapshot_free(scheduler->kept[i]);
    g_free(scheduler);
}

static size_t count_after(size_t count)
{
    return count + CLAMP(count / GROWTH, 1, MOST_STEP);
}

static size_t lag_of(size_t count)
{
    return count <= PROMPT ? 0 : MIN(LEAST_LAG + count / LAG_GROWTH, MOST_LAG);
}

static size_t count_in_force(size_t labels)
{
    size_t count = 1;
    while (count_after(count) + lag_of(count_after(count)) <= labels)
        count = count_after(count);
    return count;
}

/* Where it is kept, or KEPT. */
static size_t find_kept(const FmRefitScheduler *scheduler, size_t count)
{
    size_t at = 0;
    while (at < KEPT && !fm_ridge_snapshot_matches(scheduler->kept[at], scheduler->state, count))
        at++;
    return at;
}

static FmRidgeSnapshot *obtain(FmRefitScheduler *scheduler, size_t count)
{
    if (fm_ridge_snapshot_matches(scheduler->ahead, scheduler->state, count))
        return wait_for_ahead(scheduler);
    cancel_ahead(scheduler);
    FmRidgeSnapshot *snapshot = fm_ridge_snapshot_new(scheduler->state, &scheduler->kernel, count);
    fm_ridge_snapshot_make(snapshot);
    return snapshot;
}

static void *make(void *data)
{
    FmRefitScheduler *scheduler = data;
    fm_ridge_snapshot_make(scheduler->ahead);
    scheduler->finished = true;
    return NULL;
}

/* If no thread can be had, the snapshot is made when it is needed. */
static void start_ahead(FmRefitScheduler *scheduler, size_t count)
{
    if (find_kept(scheduler, count) < KEPT ||
        fm_ridge_snapshot_matches(scheduler->ahead, scheduler->state, count))
        return;
    cancel_ahead(scheduler);
    scheduler->ahead = fm_ridge_snapshot_new(scheduler->state, &scheduler->kernel, count);
    scheduler->finished = false;
    scheduler->thread = g_thread_try_new("snapshot", make, scheduler, NULL);
    if (!scheduler->thread)
        fm_ridge_snapshot_free(g_steal_pointer(&scheduler->ahead));
}

bool fm_refit_scheduler_prepare(FmRefitScheduler *scheduler)
{
    const size_t count = count_in_force(scheduler->state->label_count);
    if (count <= UNFELT || find_kept(scheduler, count) < KEPT)
        return true;
    start_ahead(scheduler, count);
    return !scheduler->ahead || scheduler->finished;
}

const FmRidgeSnapshot *fm_refit_scheduler_current(FmRefitScheduler *scheduler, bool *changed)
{
    const size_t labels = scheduler->state->label_count - scheduler->state->guess_count;
    const size_t count = count_in_force(labels);
    size_t at = find_kept(scheduler, count);
    *changed = at != 0;
    if (at == KEPT) {
        fm_ridge_snapshot_free(scheduler->kept[--at]);
        scheduler->kept[at] = obtain(scheduler, count);
    }
    FmRidgeSnapshot *snapshot = scheduler->kept[at];
    for (; at > 0; at--)
        scheduler->kept[at] = scheduler->kept[at - 1];
    scheduler->kept[0] = snapshot;

    if (count_after(count) < labels)
        start_ahead(scheduler, count_after(count));
    return snapshot;
}
