/* The true class of each item of a pool, for a simulated annotator to answer from. */
#pragma once

#include "pool/pool.h"

/* Start with `g_auto(FmTruth) truth = {0};`. */
typedef struct {
    size_t items;
    int32_t *labels;  /* an index into `names`, or FM_NO_CLASS */
    GPtrArray *names; /* at least two, in natural order, each with an item */
} FmTruth;

/* Whatever the purity, a class must cover more of a patch than this. */
#define FM_LEAST_PURITY 0.5

typedef struct {
    /* A label array, a label file, or class masks. NULL takes the names of the sources' folders. */
    const char *path;
    double purity; /* the least share of a patch that its class must cover in a mask */
    /* NULL-terminated names, or NULL: the only classes wanted, and those not wanted. A mask's
     * classes are named by their value or colour, as in 3C1098. */
    const char *const *only, *const *ignored;
} FmTruthOptions;

/* `sources` is what the pool was scanned from. */
bool fm_truth_read(FmTruth *truth, const FmPool *pool, const char *const *sources,
                   const FmTruthOptions *options, GError **error);

void fm_truth_clear(FmTruth *truth);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTruth, fm_truth_clear)

/* The number of items in each class, for the caller to free. */
size_t *fm_truth_class_sizes(const FmTruth *truth);
