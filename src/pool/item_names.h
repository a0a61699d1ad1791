/* From an item's name to its id. */
#pragma once

#include "base/limits.h"
#include "pool/pool.h"

/* Its tables are built when a name first needs them. */
typedef struct FmItemNames FmItemNames;

FmItemNames *fm_item_names_new(const FmPool *pool);
void fm_item_names_free(FmItemNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmItemNames, fm_item_names_free)

/* An item's name, which lasts until `names` is next used. */
const char *fm_item_names_get(FmItemNames *names, size_t id);

/* The item that has exactly this name, or FM_NO_ITEM. */
uint32_t fm_item_names_find_exact(FmItemNames *names, const char *name);

/* Whether a folder or a layer is named for a split of a data set: train, val, seg_test, test2017.
 */
bool fm_is_split_name(const char *name);

/* The source that a path means, by the rules of fm_item_names_find. */
bool fm_item_names_find_source(FmItemNames *names, const char *path, size_t *source,
                               GError **error);

/* Takes the name that an export has, and any other that fits one item alone: an absolute path, or
 * the end of one, in any letter case, with backslashes, or without the extension. A path from
 * another machine, or a URL, loses folders from its start until it fits. Where a name fits several
 * items, `expected` (or FM_NO_ITEM) may be one of them. */
bool fm_item_names_find(FmItemNames *names, const char *name, uint32_t expected, uint32_t *id,
                        GError **error);
