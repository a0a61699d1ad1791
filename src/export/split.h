/* Training, validation and test sets between which no pixels leak. */
#pragma once

#include "export/export.h"

/* Returns an FmSplit for each id of the pool, for the caller to free. The shares are of the human
 * labels among `ids`, a GArray of uint32_t. Takes out of it what is not a human label but falls to
 * validation or test, and what overlaps or duplicates an item in a later split. `with_images` keeps
 * apart all the ground of the splits, not only that of `ids`: an item that would leak gets
 * FM_SPLITS. */
uint8_t *fm_split_assign(const FmExportInput *input, const double shares[FM_SPLITS],
                         bool with_images, GArray *ids, bool *cuts_scenes,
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

typedef struct {
    size_t source;
    FmBox pixels;
} FmSceneBox;

/* Fills `found` with FmSceneBoxes: the box itself, and where it lies in each scene that may show
 * its ground. `indexes` are the pool's spatial indexes; if there are several, GDAL must have
 * loaded. */
void fm_split_find_ground(const FmPool *pool, const GArray *indexes, FmSceneBox box, GArray *found);

/* Takes out of `ids`, an ascending GArray of uint32_t, each item that overlaps or duplicates one in
 * a later split, and sets its split to FM_SPLITS. With `patches`, a region counts with the patch
 * around it. */
void fm_split_remove_leaks(const FmPool *pool, uint8_t *splits, bool patches, GArray *ids);
