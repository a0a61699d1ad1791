#include "export/export_job.h"

#include "base/parallel.h"
#include "base/shared_progress.h"
#include "base/sorted.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct {
    const FmPool *pool;
    FmTask *task;
    void *data;
    FmReader **readers; /* one per worker */
} Workers;

const char *fm_split_name(FmSplit split)
{
    static const char *const names[FM_SPLITS] = {"train", "val", "test"};
    return names[split];
}

size_t fm_job_count_below(const FmExportJob *job, size_t id)
{
    return fm_lower_bound(job->ids, job->count, sizeof *job->ids, 0, id);
}

bool fm_job_has(const FmExportJob *job, uint32_t id)
{
    const size_t at = fm_job_count_below(job, id);
    return at < job->count && job->ids[at] == id;
}

int32_t fm_job_last_class(const FmExportJob *job)
{
    const size_t count = fm_labels_class_count(job->labels);
    return count ? fm_labels_class_at(job->labels, count - 1)->id : -1;
}

static bool run_block(void *data, size_t begin, size_t end, size_t worker, GError **error)
{
    const Workers *workers = data;
    if (!workers->readers[worker])
        workers->readers[worker] = fm_reader_new(workers->pool, FM_READER_CACHE_BYTES);
    return workers->task(workers->data, begin, end, workers->readers[worker], error);
}

bool fm_job_run(const FmExportJob *job, size_t count, size_t block, FmTask *task, void *data,
                GError **error)
{
    const size_t workers = fm_parallel_workers();
    g_autofree FmReader **readers = g_new0(FmReader *, workers);
    const bool done =
        fm_parallel_try(count, block, run_block, &(Workers){job->pool, task, data, readers},
                        job->reporter, "writing", error);
    for (size_t i = 0; i < workers; i++)
        g_clear_pointer(&readers[i], fm_reader_free);
    return done;
}

/* Not g_mkdir_with_parents, which would bring back a folder that an interrupt has deleted. */
bool fm_job_make_parents(const FmExportJob *job, const char *path, GError **error)
{
    for (const char *slash = path + strlen(job->path); (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fm_fail_errno(error, folder);
    }
    return true;
}
