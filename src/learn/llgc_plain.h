/* LLGC as published: F = QY in double precision, and the scores are the rows of F. */
#pragma once

#include "learn/learner.h"

extern const FmLearnerType fm_llgc_plain;
