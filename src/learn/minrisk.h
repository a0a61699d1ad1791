/* The default selector, for the learner of llgc.h. */
#pragma once

#include "learn/selector.h"

extern const FmSelectorType fm_minrisk;
