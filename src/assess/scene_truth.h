/* The truth of whole scenes, counted once so that a simulation can score many maps against it. */
#pragma once

#include "assess/truth.h"
#include "session/final_labels.h"

/* Start with `g_auto(FmMapTruth) map = {0};`. */
typedef struct {
    const FmPool *pool;
    size_t classes;
    GArray *counts; /* private */
    bool *mixed;    /* by item: it has pixels with truth, but no clear class */
} FmMapTruth;

/* Counts the pixels that have both truth and an item. It also replaces the truth's classes by those
 * of its pixels, and gives each item the class that has `purity` of its pixels with truth. */
bool fm_map_truth_count(FmMapTruth *map, const FmPool *pool, FmTruth *truth, double purity,
                        GError **error);
void fm_map_truth_clear(FmMapTruth *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmMapTruth, fm_map_truth_clear)

typedef struct {
    double accuracy; /* the share of the pixels that is right */
    double mean_iou; /* intersection over union, as a mean over the classes that have pixels */
} FmMapScore;

/* Of the class map of `finals`, one per item. Any number of threads may score at once. */
FmMapScore fm_map_truth_score(const FmMapTruth *map, const FmFinalLabel *finals);
