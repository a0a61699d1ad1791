/* What a writer is given, and what the writers have in common. */
#pragma once

#include "base/output_stream.h"
#include "export/export.h"
#include "pool/pixels.h"

enum {
    FM_READER_CACHE_BYTES = 64 << 20
};

typedef struct FmExportJob FmExportJob;

/* Appends where an item's own file is, inside its split's folder. */
typedef void FmFileNamer(const FmExportJob *job, uint32_t id, GString *out);

struct FmExportJob {
    const FmPool *pool;
    const FmLabelState *labels;
    const FmFinalLabel *finals; /* by id */
    const GArray *strikes; /* FmObservation: the items, written or not, that are not of a class */
    const uint8_t *splits; /* an FmSplit by id; NULL without --split */
    const uint32_t *ids;   /* the items to write, ascending */
    size_t count;
    const FmExportJob *whole; /* the export of which this is one split, or else the job itself */
    const char *path;         /* the file to make, or the empty folder to fill */
    FmOutputStream text;      /* open, for a format that is text */
    bool into_folder;
    bool areas;                  /* polygons are the connected areas of classes, not the items */
    bool images;                 /* beside the masks */
    bool cuts_scenes;            /* among the splits */
    const double *square_metres; /* by id, if the items are regions; NaN where it is unknown */
    FmFileNamer *append_file;    /* NULL unless each item gets a file */
    const FmReporter *reporter;
};

const char *fm_split_name(FmSplit split);

/* How many of the job's ids are below `id`, and whether that is one of them. */
size_t fm_job_count_below(const FmExportJob *job, size_t id);
bool fm_job_has(const FmExportJob *job, uint32_t id);

/* -1 if there are no classes. */
int32_t fm_job_last_class(const FmExportJob *job);

/* Works on [begin, end), with a reader that no other thread has. */
typedef bool FmTask(void *data, size_t begin, size_t end, FmReader *reader, GError **error);

/* Covers [0, count) in parallel, in blocks of `block`, and stops at the first error. */
bool fm_job_run(const FmExportJob *job, size_t count, size_t block, FmTask *task, void *data,
                GError **error);

/* Makes the folders between the job's and `path`, which is inside it. */
bool fm_job_make_parents(const FmExportJob *job, const char *path, GError **error);
