/* Items that resemble each other for no reason but where they come from, and so must stay on one
 * side of a split. */
#pragma once

#include "pool/pool.h"

/* From the most that can be kept together to the least. Duplicate images always are. */
typedef enum {
    FM_KEEP_RUNS,      /* files in one folder whose names count up, as a camera's frames do */
    FM_KEEP_STRETCHES, /* tenths of such runs */
    FM_KEEP_SCENES,
    FM_KEEP_BLOCKS, /* sixths by sixths of a scene */
    FM_KEEP_ITEMS,
    FM_KEEP_LEVELS,
} FmKeep;

/* For each item, the lowest id in its group. The caller frees it. */
uint32_t *fm_groups_find(const FmPool *pool, FmKeep keep);
