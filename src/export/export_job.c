#include "export/export_job.h"

#include "base/parallel.h"
#include "base/shared_progress.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct {
    const FmPool *pool;
    FmTask *task;
    const void *data;
    FmReader **readers; /* one per worker */
} Workers;

const char *fm_split_name(FmSplit split)
{
    static const char *const names[FM_SPLITS] = {"train", "val", "test"};
    return names[split];
}

FmItemCounts fm_job_count(const FmExportJob *job, FmSplit split)
{
    FmItemCounts counts = {0};
    for (size_t id = 0, size = fm_pool_size(job->pool); id < size; id++) {
        const FmFinalLabel *final = &job->finals[id];
        if (!job->written[id] || (split != FM_SPLITS && job->splits[id] != split))
            continue;
        counts.all++;
        counts.by_origin[final->origin]++;
        if (final->class_id != FM_NO_CLASS) {
            counts.by_class[final->class_id]++;
            counts.human[final->class_id] += final->origin == FM_ORIGIN_HUMAN;
        }
    }
    return counts;
}

static void report_origins(const FmExportJob *job, const char *subject, const FmItemCounts *counts)
{
    static const struct {
        FmOrigin origin;
        const char *words;
    } rare[] = {{FM_ORIGIN_UNUSABLE, "unusable"},
                {FM_ORIGIN_MIXED, "mixed"},
                {FM_ORIGIN_NONE, "without a class"}};
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rare); i++)
        if (counts->by_origin[rare[i].origin] > 0)
            g_string_append_printf(others, ", %s %s",
                                   fm_text_count(counts->by_origin[rare[i].origin]).text,
                                   rare[i].words);
    fm_reporter_note(job->reporter, "%s: %s human, %s predicted%s", subject,
                     fm_text_count(counts->by_origin[FM_ORIGIN_HUMAN]).text,
                     fm_text_count(counts->by_origin[FM_ORIGIN_PREDICTED]).text, others->str);
}

void fm_job_report(const FmExportJob *job)
{
    const FmItemCounts counts = fm_job_count(job, FM_SPLITS);
    g_autofree char *wrote = g_strdup_printf(
        "Wrote %s item%s to %s%s", fm_text_count(counts.all).text, fm_text_plural(counts.all),
        job->into_folder ? "the folder " : "", job->path);
    report_origins(job, wrote, &counts);
    for (FmSplit split = 0; job->splits && split < FM_SPLITS; split++) {
        const FmItemCounts part = fm_job_count(job, split);
        g_autofree char *name = g_strconcat("  ", fm_split_name(split), NULL);
        if (part.all > 0)
            report_origins(job, name, &part);
    }
    if (job->format->holds != FM_HOLDS_CLASSIFIED && !job->images)
        return;
    fm_reporter_note(job->reporter, "%9s %9s  %s", "items", "answers", "class");
    for (size_t i = 0; i < fm_labels_class_count(job->labels); i++) {
        const FmClass *class = fm_labels_class_at(job->labels, i);
        fm_reporter_note(job->reporter, "%9s %9s  %s",
                         fm_text_count(counts.by_class[class->id]).text,
                         fm_text_count(class->labeled).text, class->name);
    }
}

const char *fm_job_first_crs(const FmExportJob *job)
{
    for (size_t s = 0; s < fm_pool_source_count(job->pool); s++) {
        const FmGeo *geo = fm_pool_source(job->pool, s)->geo;
        if (geo && *geo->crs)
            return geo->crs;
    }
    return "";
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
        workers->readers[worker] = fm_reader_new(workers->pool);
    return workers->task(workers->data, begin, end, workers->readers[worker], error);
}

bool fm_job_run(const FmExportJob *job, size_t count, size_t block, FmTask *task, const void *data,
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

char *fm_job_side_file(const FmExportJob *job, const char *ending)
{
    const char *dot = strrchr(strrchr(job->path, '/'), '.');
    const char *end = dot ? dot : strchr(job->path, 0);
    return g_strdup_printf("%.*s%s", (int)(end - job->path), job->path, ending);
}
