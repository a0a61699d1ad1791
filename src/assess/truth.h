/* The true class of each item of a pool, and of each pixel of its scenes. */
#pragma once

#include "import/label_file.h"
#include "session/final_labels.h"

/* It borrows the pool. Start with `g_auto(FmTruth) truth = {0};`. */
typedef struct {
    const FmPool *pool;
    size_t items;
    int32_t *labels;  /* by item: an index into `names`, FM_NO_CLASS or, for a map, FM_MIXED */
    GPtrArray *names; /* the classes that items have, and then those that only pixels have */
    size_t classes;   /* how many of them `labels` can hold */
    bool is_raster, is_table; /* a table names items, and not places */

    FmLabelFile file;     /* its reference has the pixels, also where the file names items */
    int32_t *site_labels; /* for each of that reference's `sites`, an index into `names` */
    size_t sites;
    GHashTable *pieces; /* from fm_truth_count_map; or NULL */
} FmTruth;

/* Whatever the purity, a class must cover more of an item than this. */
#define FM_LEAST_PURITY 0.5

typedef struct {
    /* A label array, a label file, or class masks. NULL takes the names of the sources' folders. */
    const char *path;
    double purity; /* the least share of an item that its class must cover in a mask; 0 for any */
    /* NULL-terminated names, or NULL: the only classes wanted, and those not wanted. A mask's
     * classes go by their names, or by their value or colour, as in 3C1098. */
    const char *const *only, *const *ignored;
    FmFieldChoice file;
    const FmReporter *reporter; /* is told what was assumed; or NULL */
    bool for_session; /* and not for a simulation, which needs two classes but not their names */
} FmTruthOptions;

/* `sources` is what the pool was scanned from, and is needed only without a path. */
bool fm_truth_read(FmTruth *truth, const FmPool *pool, const char *const *sources,
                   const FmTruthOptions *options, GError **error);
void fm_truth_clear(FmTruth *truth);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTruth, fm_truth_clear)

/* The class at each pixel of a window, row-major: an index into `names`, or FM_NO_CLASS. One
 * thread at a time; it is quickest scene after scene. */
bool fm_truth_pixels(const FmTruth *truth, size_t source, FmRect window, int32_t *classes,
                     GError **error);

/* The number of items in each class, for the caller to free. */
size_t *fm_truth_class_sizes(const FmTruth *truth);

/* Counts the pixels that have both truth and an item, once, so that many maps can be scored. Each
 * item then has the class of `purity` of those pixels, or is mixed. */
bool fm_truth_count_map(FmTruth *truth, double purity, GError **error);

/* Scores the class map of `finals`, one per item, on those pixels. The intersection over union is a
 * mean over the classes that have any. Any number of threads may score at once. */
void fm_truth_score_map(const FmTruth *truth, const FmFinalLabel *finals, double *accuracy,
                        double *mean_iou);
