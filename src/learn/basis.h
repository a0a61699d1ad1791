/* Makes do with a few of very many labels, where the cost of using all would be cubic. */
#pragma once

#include "learn/ridge.h"

/* min(count, size) of the labels, in their order, drawn about equally from each class. Which ones
 * depends on the items and their classes alone. The caller frees them. */
FmObservation *fm_basis_draw(const FmObservation *labels, size_t count, size_t size);

/* A ridge fit to all the labels or, if there are over `most`, to the `most` that tell it most. */
FmRidge *fm_basis_fit(const FmKernel *kernel, const FmObservation *labels, size_t count,
                      size_t most);
