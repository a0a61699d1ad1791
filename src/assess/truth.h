/* The true class of each item of a pool, and of each pixel of its scenes. */
#pragma once

#include "import/label_file.h"

/* Start with `g_auto(FmTruth) truth = {0};`. */
typedef struct {
    size_t items;
    int32_t *labels;        /* an index into `names`, or FM_NO_CLASS */
    GPtrArray *names;       /* in natural order, each with an item */
    GPtrArray *pixel_names; /* `names`, and then the classes that have pixels but no item */

    const FmReference *reference; /* NULL if the truth names items, rather than places */
    FmLabelFile file;
    FmReference *pixels;  /* that reference, or one made of the items */
    int32_t *site_labels; /* for each of `sites` in `pixels`, an index into `pixel_names` */
    size_t sites;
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
    bool any_count; /* one class is enough; a simulation needs two */
} FmTruthOptions;

/* `sources` is what the pool was scanned from, and is needed only without a path. The truth borrows
 * the pool. */
bool fm_truth_read(FmTruth *truth, const FmPool *pool, const char *const *sources,
                   const FmTruthOptions *options, GError **error);

/* The class at each pixel of a window, row-major: an index into `pixel_names`, or FM_NO_CLASS. One
 * thread at a time; it is quickest scene after scene. */
bool fm_truth_pixels(const FmTruth *truth, size_t source, FmRect window, int32_t *classes,
                     GError **error);

void fm_truth_clear(FmTruth *truth);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTruth, fm_truth_clear)

/* The number of items in each class, for the caller to free. */
size_t *fm_truth_class_sizes(const FmTruth *truth);
