#include "export/export_job.h"

#include "base/parallel.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>

enum {
    READER_CACHE_BYTES = 64 << 20
};

typedef struct {
    const FmExportJob *job;
    FmTask *task;
    void *data;
    size_t count;
    FmReader **readers; /* one a worker */
    atomic_size_t done;
    atomic_bool failed;
    GError **error;
} Run;

const char *fm_split_name(FmSplit side)
{
    static const char *const names[FM_SPLITS] = {"train", "val", "test"};
    return names[side];
}

int32_t fm_job_last_class(const FmExportJob *job)
{
    const size_t count = fm_labels_class_count(job->labels);
    return count ? fm_labels_class_at(job->labels, count - 1)->id : -1;
}

static size_t count_ids_below(const FmExportJob *job, size_t id)
{
    size_t low = 0;
    for (size_t high = job->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (job->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const uint32_t *fm_job_source_items(const FmExportJob *job, size_t source, size_t *count)
{
    size_t first, end;
    fm_pool_source_items(job->pool, source, &first, &end);
    const size_t start = count_ids_below(job, first);
    *count = count_ids_below(job, end) - start;
    return job->ids + start;
}

static void run_block(void *data, size_t begin, size_t end, size_t worker)
{
    Run *run = data;
    if (run->failed)
        return;
    if (!run->readers[worker])
        run->readers[worker] = fm_reader_new(run->job->pool, READER_CACHE_BYTES);
    g_autoptr(GError) cause = NULL;
    if (run->task(run->data, begin, end, run->readers[worker], &cause))
        fm_reporter_progress(run->job->reporter, "writing",
                             atomic_fetch_add(&run->done, end - begin) + end - begin, run->count);
    else if (!atomic_exchange(&run->failed, true))
        g_propagate_error(run->error, g_steal_pointer(&cause));
}

bool fm_job_run(const FmExportJob *job, size_t count, size_t block, FmTask *task, void *data,
                GError **error)
{
    const size_t workers = fm_parallel_workers();
    g_autofree FmReader **readers = g_new0(FmReader *, workers);
    Run run = {
        .job = job, .task = task, .data = data, .count = count, .readers = readers, .error = error};
    fm_parallel_for(count, block, run_block, &run);
    for (size_t i = 0; i < workers; i++)
        g_clear_pointer(&readers[i], fm_reader_free);
    return !run.failed;
}

/* Not g_mkdir_with_parents, which would bring back a draft that an interrupt has taken away. */
bool fm_job_make_parents(const FmExportJob *job, const char *path, GError **error)
{
    for (const char *slash = path + strlen(job->path); (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fm_fail_errno(error, folder);
    }
    return true;
}
