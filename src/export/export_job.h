/* One export: its format, the items that it holds, and where it goes. */
#pragma once

#include "base/limits.h"
#include "base/output_stream.h"
#include "classmap/class_map.h"
#include "export/format_table.h"

struct FmExportJob {
    const FmExportOptions *options;
    const FmExportFormat *format;
    const FmPool *pool;
    const FmLabelState *labels;
    const FmReporter *reporter;
    const char *path;    /* the file to make, or the empty folder to fill */
    FmOutputStream text; /* open, for a format that is text */
    bool into_folder;
    bool areas;  /* polygons are the connected areas of classes, not the items */
    bool images; /* beside the masks */

    /* By id. */
    const FmFinalLabel *finals;
    bool *written;               /* in any split */
    const double *square_metres; /* NULL unless the items are regions; NaN where it is unknown */
    uint8_t *splits;             /* an FmSplit, or FM_SPLITS for none; NULL without --split */

    FmSplit split;         /* the one that is being written, or FM_SPLITS for all */
    bool cuts_scenes;      /* among the splits */
    const GArray *strikes; /* FmObservation: the items, written or not, that are not of a class */
};

/* Whether the options let an item through. */
bool fm_job_wants(const FmExportJob *job, size_t id);

/* Sets `written` for the items that the format can hold and the options let through, and reports
 * the others. Fails if the format can hold none. */
bool fm_job_filter(FmExportJob *job, GError **error);

/* A copy of the final labels for a class map, which has a split region for its labeled parts. Such
 * a region has no class here if the options leave out the prediction for its other parts. */
FmFinalLabel *fm_job_map_finals(const FmExportJob *job);

/* Fills `splits`, so that no pixels leak between them. Clears `written` for what is no person's
 * label but falls to validation or test, and for what overlaps or duplicates a later split. */
bool fm_job_split(FmExportJob *job, const char *session_path, GError **error);

const char *fm_split_name(FmSplit split);

/* Whether an item is to be written now. */
static inline bool fm_job_has(const FmExportJob *job, size_t id)
{
    return job->written[id] && (job->split == FM_SPLITS || job->splits[id] == job->split);
}

typedef struct {
    size_t all, by_origin[FM_ORIGINS], by_class[FM_MAX_CLASSES], human[FM_MAX_CLASSES];
} FmItemCounts;

/* The written items of one split, or of all for FM_SPLITS. */
FmItemCounts fm_job_count(const FmExportJob *job, FmSplit split);

/* Reports how many labels are human and how many predicted, for each split too. For a training set,
 * also how many answers each class rests on. */
void fm_job_report(const FmExportJob *job);

/* That of the first scene that names a coordinate system, or "". */
const char *fm_job_first_crs(const FmExportJob *job);

/* -1 if there are no classes. */
int32_t fm_job_last_class(const FmExportJob *job);

/* Works on [begin, end), with a reader that no other thread has. */
typedef bool FmTask(const void *data, size_t begin, size_t end, FmReader *reader, GError **error);

/* Covers [0, count) in parallel, in blocks of `block`, and stops at the first error. */
bool fm_job_run(const FmExportJob *job, size_t count, size_t block, FmTask *task, const void *data,
                GError **error);

/* Makes the folders between the job's and `path`, which is inside it. */
bool fm_job_make_parents(const FmExportJob *job, const char *path, GError **error);

/* The job's path with `ending` in place of its extension. */
char *fm_job_side_file(const FmExportJob *job, const char *ending);
