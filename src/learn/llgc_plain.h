/* LLGC as published: F = QY in double precision, and the scores are the rows of F. */
#pragma once

#include "learn/learner.h"

extern const FmLearnerType fm_llgc_plain;

/* The column of F, one value a node, of a class below state->classes. The learner is fitted. */
const double *fm_llgc_plain_column(const FmLearner *learner, size_t class_id);
