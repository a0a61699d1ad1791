/* k-means clustering, for centres that cover a set of points. */
#pragma once

#include "base/random.h"
#include "linalg/matrix.h"

/* `count` centres, after a few rounds of Lloyd's algorithm from randomly chosen points. There are
 * at least as many points. */
FmMatrix fm_kmeans(const FmMatrix *points, size_t count, FmRandom *random);
