/* The one table of learners and selectors. */
#pragma once

#include "learn/selector.h"

/* A learner and a selector that make sense together. */
typedef struct {
    const char *learner_name, *selector_name;
    const FmLearnerType *learner;
    const FmSelectorType *selector;
    const FmLearnerType *gaussian_learner; /* takes the learner's place on the Gaussian graph */
} FmPair;

/* The first row is the default, and a learner's first row has its default selector. */
const FmPair *fm_table_pairs(size_t *count);

/* The first row with these names, of which NULL matches any; NULL if there is none. */
const FmPair *fm_table_find(const char *learner, const char *selector);
