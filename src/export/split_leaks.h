/* Pixels that two sides of a split would share. */
#pragma once

#include "pool/pool.h"

/* Takes out of `ids`, an ascending GArray of uint32_t, each item that overlaps or duplicates one on
 * a later side. `sides` is by id. */
void fm_leaks_remove(const FmPool *pool, const uint8_t *sides, GArray *ids);
