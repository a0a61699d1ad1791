/* Finds the pixels that two splits would share. */
#include "export/split.h"

#include "pool/item_geometry.h"
#include "pool/spatial_index.h"

static const double inset = 0.01; /* in pixels: items that only touch share nothing */

typedef struct {
    const FmPool *pool;
    bool patches;
    const GArray *indexes;
    uint8_t *latest;     /* by id: the latest split that has some of the item's ground */
    GArray *boxes, *ids; /* scratch */
} Overlaps;

static FmBox extent_of(const Overlaps *overlaps, uint32_t id)
{
    FmBox box = fm_box_of_edges(fm_pool_item_box(overlaps->pool, id));
    if (overlaps->patches)
        box = fm_boxes_join(box, fm_box_of_edges(fm_pool_item_rect(overlaps->pool, id)));
    return (FmBox){box.left + inset, box.right - inset, box.low + inset, box.high - inset};
}

static void mark_box(const Overlaps *overlaps, FmSceneBox box, uint8_t split)
{
    /* A region's patch reaches beyond its pixels: by its whole side at the scene's edge. */
    const FmSource *source = fm_pool_source(overlaps->pool, box.source);
    const double reach = source->regions && overlaps->patches ? source->patch : 0;
    const uint32_t left = (uint32_t)CLAMP(box.pixels.left - reach, 0, source->width);
    const uint32_t top = (uint32_t)CLAMP(box.pixels.low - reach, 0, source->height);
    const uint32_t right = (uint32_t)CLAMP(box.pixels.right + reach + 1, 0, source->width);
    const uint32_t bottom = (uint32_t)CLAMP(box.pixels.high + reach + 1, 0, source->height);
    fm_pool_items_in(overlaps->pool, box.source, (FmRect){left, top, right - left, bottom - top},
                     overlaps->ids);
    for (size_t i = 0; i < overlaps->ids->len; i++) {
        const uint32_t id = g_array_index(overlaps->ids, uint32_t, i);
        if (overlaps->latest[id] < split && fm_boxes_meet(extent_of(overlaps, id), box.pixels))
            overlaps->latest[id] = split;
    }
}

/* In the item's own scene, and in others of the same ground, such as another date's. */
static void mark_overlaps(const Overlaps *overlaps, uint32_t id, uint8_t split)
{
    const FmSceneBox own = {fm_pool_item(overlaps->pool, id)->source, extent_of(overlaps, id)};
    if (fm_pool_source(overlaps->pool, own.source)->rows)
        return;
    fm_split_find_ground(overlaps->pool, overlaps->indexes, own, overlaps->boxes);
    for (size_t i = 0; i < overlaps->boxes->len; i++)
        mark_box(overlaps, g_array_index(overlaps->boxes, FmSceneBox, i), split);
}

void fm_split_remove_leaks(const FmPool *pool, uint8_t *splits, bool patches, GArray *ids)
{
    uint32_t *list = (uint32_t *)ids->data;
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    g_autofree uint8_t *latest = g_new0(uint8_t, fm_pool_size(pool));
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(FmSceneBox));
    g_autoptr(GArray) near = g_array_new(false, false, sizeof(uint32_t));
    const Overlaps overlaps = {pool, patches, indexes, latest, boxes, near};
    /* From pixels to the latest split that has them. A miss reads as FM_SPLIT_TRAIN. */
    g_autoptr(GHashTable) duplicates = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < ids->len; i++) {
        const uint8_t split = splits[list[i]];
        if (split == FM_SPLIT_TRAIN)
            continue;
        const uint64_t *hash = &fm_pool_item(pool, list[i])->hash;
        if (split > GPOINTER_TO_UINT(g_hash_table_lookup(duplicates, hash)))
            g_hash_table_insert(duplicates, (void *)hash, GUINT_TO_POINTER(split));
        mark_overlaps(&overlaps, list[i], split);
    }

    unsigned kept = 0;
    for (size_t i = 0; i < ids->len; i++) {
        const uint64_t *hash = &fm_pool_item(pool, list[i])->hash;
        const unsigned split = splits[list[i]];
        if (split >= latest[list[i]] &&
            split >= GPOINTER_TO_UINT(g_hash_table_lookup(duplicates, hash)))
            list[kept++] = list[i];
        else
            splits[list[i]] = FM_SPLITS;
    }
    g_array_set_size(ids, kept);
}
