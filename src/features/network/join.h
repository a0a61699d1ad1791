/* Joining each item's built-in vector b and its network vector v into one short vector. */
#pragma once

#include "pool/pool.h"

/* A projection (projection.h) of [b, v], fitted to the vectors of all the pool's items. */
FmMatrix fm_join_fit(const FmPool *pool, const FmMatrix *builtin, const FmMatrix *network,
                     uint64_t seed);

/* Replaces the built-in vectors by the joined ones. */
void fm_join_apply(const FmMatrix *join, FmMatrix *vectors, const FmMatrix *network);
