/* Pixels that two splits would share. */
#pragma once

#include "pool/pool.h"

/* Takes out of `ids`, an ascending GArray of uint32_t, each item that overlaps or duplicates one in
 * a later split. `splits` is by id. */
void fm_split_remove_leaks(const FmPool *pool, const uint8_t *splits, GArray *ids);
