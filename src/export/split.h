/* The parts of fm_job_split: which items stay together, and which ground two splits would share. */
#pragma once

#include "export/export_job.h"

/* Items that resemble each other for no reason but where they come from, and so must stay in one
 * split. From the most that can be kept together to the least; duplicate images always are. */
typedef enum {
    FM_GROUP_BY_RUNS,      /* files in one folder whose names count up, as a camera's frames do */
    FM_GROUP_BY_RUN_PARTS, /* tenths of such runs */
    FM_GROUP_BY_SCENES,
    FM_GROUP_BY_BLOCKS, /* sixths by sixths of a scene */
    FM_GROUP_BY_ITEMS,
    FM_GROUP_BY_ROWS, /* strips, of items so close that one in test would cost training many */
    FM_GROUP_BY_COLUMNS,
    FM_GROUPINGS,
} FmGrouping;

/* For each item, the lowest id in its group. The caller frees it. */
uint32_t *fm_split_groups(const FmPool *pool, FmGrouping grouping);

/* Gives the split FM_SPLITS to each item that overlaps or duplicates one in a later split. Only
 * those `among` count, or all if that is NULL. */
void fm_split_remove_leaks(const FmExportJob *job, const bool *among);
