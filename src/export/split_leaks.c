/* Finds the pixels that two splits would share. */
#include "export/split.h"

#include "pool/spatial_index.h"

typedef struct {
    const FmPool *pool;
    const GArray *indexes;
    uint8_t *latest;       /* by id: the latest split that has some of the item's ground */
    GArray *sources, *ids; /* scratch */
} Overlaps;

static void mark_box(const Overlaps *overlaps, size_t source, FmBox pixels, uint8_t split)
{
    fm_spatial_index_items_in(overlaps->pool, source, pixels, overlaps->ids);
    for (size_t i = 0; i < overlaps->ids->len; i++) {
        uint8_t *latest = &overlaps->latest[g_array_index(overlaps->ids, uint32_t, i)];
        *latest = MAX(*latest, split);
    }
}

/* In the item's own scene, and in others of the same ground, such as another date's. */
static void mark_overlaps(const Overlaps *overlaps, uint32_t id, uint8_t split)
{
    const size_t own = fm_pool_item(overlaps->pool, id)->source;
    const FmSource *source = fm_pool_source(overlaps->pool, own);
    if (source->rows)
        return;
    const FmBox pixels = fm_box_of_centres(fm_pool_item_rect(overlaps->pool, id));
    mark_box(overlaps, own, pixels, split);

    const FmSpatialIndex *spatial = fm_spatial_indexes_find(overlaps->indexes, source);
    if (!spatial)
        return;
    fm_spatial_index_sources_in(spatial, fm_geo_locate_box(source->geo, pixels), overlaps->sources);
    for (size_t i = 0; i < overlaps->sources->len; i++) {
        const size_t other = g_array_index(overlaps->sources, size_t, i);
        const FmGeo *geo = fm_pool_source(overlaps->pool, other)->geo;
        mark_box(overlaps, other, fm_geo_carry_box(source->geo, geo, pixels), split);
    }
}

void fm_split_remove_leaks(const FmPool *pool, const uint8_t *splits, GArray *ids)
{
    uint32_t *list = (uint32_t *)ids->data;
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    g_autofree uint8_t *latest = g_new0(uint8_t, fm_pool_size(pool));
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) near = g_array_new(false, false, sizeof(uint32_t));
    const Overlaps overlaps = {pool, indexes, latest, sources, near};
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
    }
    g_array_set_size(ids, kept);
}
