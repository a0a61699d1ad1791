/* Items that resemble each other for no reason but where they come from, and so must stay in one
 * split. */
#pragma once

#include "pool/pool.h"

/* From the most that can be kept together to the least. Duplicate images always are. */
typedef enum {
    FM_GROUP_BY_RUNS,      /* files in one folder whose names count up, as a camera's frames do */
    FM_GROUP_BY_RUN_PARTS, /* tenths of such runs */
    FM_GROUP_BY_SCENES,
    FM_GROUP_BY_BLOCKS, /* sixths by sixths of a scene */
    FM_GROUP_BY_ITEMS,
    FM_GROUPINGS,
} FmGrouping;

/* For each item, the lowest id in its group. The caller frees it. */
uint32_t *fm_split_groups(const FmPool *pool, FmGrouping grouping);
