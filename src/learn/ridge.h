/* Kernel ridge regression of the labels, as indicator vectors, on the items' own vectors.
 *
 *     r(x) = mean(Y) + k(x)' (K + L)^-1 (Y - mean(Y)),     k(x, x') = exp(-|x - x'| / scale)
 *
 * It sees what the graph cannot: where in a node an item lies, and which directions tell the
 * classes apart. The diagonal L is larger for a class with a surplus of labels. */
#pragma once

#include "graph/distance.h"
#include "learn/balance.h"

#include <stdatomic.h>

/* What every fit on one pool has in common. */
typedef struct {
    const FmMatrix *vectors;
    float scale;
    const atomic_bool *cancelled; /* or NULL. Once it is set, results are quick and worthless. */
} FmKernel;

typedef struct {
    FmKernel kernel;
    FmBalance balance;     /* of all the labels; its slots are the rows of the outputs */
    uint32_t *basis;       /* which of the labels the fit is made from */
    FmTargets targets;     /* their vectors */
    FmMatrix coefficients; /* classes x basis */
    float mean[FM_MAX_CLASSES];
} FmRidge;

/* The usual distance between two of these vectors. */
float fm_ridge_scale(const FmMatrix *vectors);

/* Fits at least one label. Of more than `most`, it uses the `most` that tell it most. */
FmRidge *fm_ridge_fit(const FmKernel *kernel, const FmObservation *labels, size_t count,
                      size_t most);
void fm_ridge_free(FmRidge *ridge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmRidge, fm_ridge_free)

/* The outputs, classes x count, for vectors on the calling thread and for items on all cores. */
FmMatrix fm_ridge_apply(const FmRidge *ridge, const FmMatrix *vectors);
FmMatrix fm_ridge_apply_items(const FmRidge *ridge, const uint32_t *items, size_t count);

/* The outputs for the labels that were fitted, each as if it had been left out. */
FmMatrix fm_ridge_leave_out(const FmRidge *ridge, const FmObservation *labels, size_t count);

/* In column i of any classes x count scores, the lead of one class over the best of the others. */
float fm_scores_lead(const FmMatrix *scores, size_t i, size_t slot);
