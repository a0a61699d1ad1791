/* Picks the subset of the labels that the ridge is fitted to, since its cost is cubic. */
#pragma once

#include "learn/minrisk/kernel_ridge.h"

/* min(count, size) of the labels, in their order, drawn about equally from each class. Which ones
 * depends on the items and their classes alone. The caller frees them. */
FmObservation *fm_label_subset_draw(const FmObservation *labels, size_t count, size_t size);

/* A ridge fit to all the labels or, if there are over `most`, to the `most` most informative. */
FmRidge *fm_label_subset_fit(const FmKernel *kernel, const FmObservation *labels, size_t count,
                             size_t most);
