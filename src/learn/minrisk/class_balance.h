/* The classes of a list of labels, and how unevenly they are labeled. */
#pragma once

#include "base/limits.h"
#include "learn/model.h"

/* The classes that have a label get the slots 0 to count - 1, in the order of their ids. */
typedef struct {
    size_t count;
    int32_t id[FM_MAX_CLASSES];      /* by slot */
    uint16_t slot[FM_MAX_CLASSES];   /* by id */
    uint32_t labels[FM_MAX_CLASSES]; /* by slot: n_j */
    /* By slot: max(1, n_j / (2 median(n))), with the lower median. An import or a confirmed page
     * makes it large, and says nothing about how common the class is. */
    float surplus[FM_MAX_CLASSES];
} FmClassBalance;

/* From the number of labels of each class id below `ids`. */
void fm_balance_from_counts(FmClassBalance *balance, const uint32_t *counts, size_t ids);
void fm_balance_from_labels(FmClassBalance *balance, const FmObservation *labels, size_t count);

/* Whether a class has a label, and so a slot. */
bool fm_balance_has(const FmClassBalance *balance, int32_t id);

/* The items of some labels, for the caller to free. */
uint32_t *fm_labels_items(const FmObservation *labels, size_t count);
