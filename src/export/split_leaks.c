/* Finds the ground that two splits would share, whatever the scenes' coordinate systems. */
#include "export/split.h"

#include "pool/common_ground.h"
#include "pool/item_geometry.h"

static const double inset = 0.01; /* in pixels: items that only touch share nothing */

/* Unless whole images are written, a region counts with the patch around it. */
static FmBox extent_of(const FmExportJob *job, uint32_t id)
{
    FmBox box = fm_box_of_edges(fm_pool_item_box(job->pool, id));
    if (!job->images)
        box = fm_boxes_join(box, fm_box_of_edges(fm_pool_item_rect(job->pool, id)));
    return (FmBox){box.left + inset, box.right - inset, box.low + inset, box.high - inset};
}

/* `latest` has, by id, the latest split that has some of the item's ground. */
static void mark_box(const FmExportJob *job, FmSceneBox box, uint8_t split, uint8_t *latest)
{
    /* A region's patch reaches beyond its pixels: by its whole side at the scene's edge. */
    const FmSource *source = fm_pool_source(job->pool, box.source);
    const double reach = source->regions && !job->images ? source->patch : 0;
    const uint32_t left = (uint32_t)CLAMP(box.pixels.left - reach, 0, source->width);
    const uint32_t top = (uint32_t)CLAMP(box.pixels.low - reach, 0, source->height);
    const uint32_t right = (uint32_t)CLAMP(box.pixels.right + reach + 1, 0, source->width);
    const uint32_t bottom = (uint32_t)CLAMP(box.pixels.high + reach + 1, 0, source->height);
    g_autoptr(GArray) near = g_array_new(false, false, sizeof(uint32_t));
    fm_pool_items_in(job->pool, box.source, (FmRect){left, top, right - left, bottom - top}, near);
    for (size_t i = 0; i < near->len; i++) {
        const uint32_t id = g_array_index(near, uint32_t, i);
        if (latest[id] < split && fm_boxes_meet(extent_of(job, id), box.pixels))
            latest[id] = split;
    }
}

void fm_split_remove_leaks(const FmExportJob *job, const bool *among)
{
    const FmPool *pool = job->pool;
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    g_autofree uint8_t *latest = g_new0(uint8_t, fm_pool_size(pool));
    /* From pixels to the latest split that has them. A miss reads as FM_SPLIT_TRAIN. */
    g_autoptr(GHashTable) duplicates = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t id = 0; id < fm_pool_size(pool); id++) {
        const uint8_t split = job->splits[id];
        if ((among && !among[id]) || split == FM_SPLIT_TRAIN)
            continue;
        const FmItem *item = fm_pool_item(pool, id);
        if (split > GPOINTER_TO_UINT(g_hash_table_lookup(duplicates, &item->hash)))
            g_hash_table_insert(duplicates, (void *)&item->hash, GUINT_TO_POINTER(split));
        g_autoptr(GArray) boxes =
            fm_common_ground_find(pool, indexes, (FmSceneBox){item->source, extent_of(job, id)});
        for (size_t i = 0; !fm_pool_source(pool, item->source)->rows && i < boxes->len; i++)
            mark_box(job, g_array_index(boxes, FmSceneBox, i), split, latest);
    }
    for (uint32_t id = 0; id < fm_pool_size(pool); id++) {
        const void *duplicate = g_hash_table_lookup(duplicates, &fm_pool_item(pool, id)->hash);
        if ((!among || among[id]) &&
            job->splits[id] < MAX(latest[id], GPOINTER_TO_UINT(duplicate))) {
            job->splits[id] = FM_SPLITS;
            job->written[id] = false;
        }
    }
}
