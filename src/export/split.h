/* Training, validation and test sets between which no pixels leak. */
#pragma once

#include "export/export.h"

/* Returns an FmSplit for each id of the pool, for the caller to free. The shares are of the human
 * labels among `ids`, a GArray of uint32_t. Takes out of it what is not a human label but falls to
 * validation or test, and what overlaps or duplicates an item in a later split. */
uint8_t *fm_split_assign(const FmExportInput *input, const double shares[FM_SPLITS], GArray *ids,
                         const FmReporter *reporter, GError **error);

/* Items that resemble each other for no reason but where they come from, and so must stay in one
 * split.
 *
 * From the most that can be kept together to the least. Duplicate images always are. */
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

/* Takes out of `ids`, an ascending GArray of uint32_t, each item that overlaps or duplicates one in
 * a later split. `splits` is by id. */
void fm_split_remove_leaks(const FmPool *pool, const uint8_t *splits, GArray *ids);
