#include "export/split_leaks.h"

#include "export/export.h"
#include "pool/spatial_index.h"

typedef struct {
    const FmPool *pool;
    const GArray *indexes;
    uint8_t *latest;       /* by id: the latest side that has some of the item's ground */
    GArray *sources, *ids; /* scratch */
} Search;

static void mark_box(const Search *search, size_t source, FmBox pixels, uint8_t side)
{
    fm_spatial_index_items_in(search->pool, source, pixels, search->ids);
    for (size_t i = 0; i < search->ids->len; i++) {
        uint8_t *latest = &search->latest[g_array_index(search->ids, uint32_t, i)];
        *latest = MAX(*latest, side);
    }
}

/* In the item's own scene, and in others of the same ground, such as another date's. */
static void mark_overlaps(const Search *search, uint32_t id, uint8_t side)
{
    const size_t own = fm_pool_item(search->pool, id)->source;
    const FmSource *source = fm_pool_source(search->pool, own);
    if (source->rows)
        return;
    const FmBox pixels = fm_box_of_centres(fm_pool_item_rect(search->pool, id));
    mark_box(search, own, pixels, side);

    const FmSpatialIndex *spatial = fm_spatial_indexes_find(search->indexes, source);
    if (!spatial)
        return;
    fm_spatial_index_sources_in(spatial, fm_geo_locate_box(source->geo, pixels), search->sources);
    for (size_t i = 0; i < search->sources->len; i++) {
        const size_t other = g_array_index(search->sources, size_t, i);
        const FmGeo *geo = fm_pool_source(search->pool, other)->geo;
        mark_box(search, other, fm_geo_carry_box(source->geo, geo, pixels), side);
    }
}

void fm_leaks_remove(const FmPool *pool, const uint8_t *sides, GArray *ids)
{
    uint32_t *list = (uint32_t *)ids->data;
    g_autoptr(GArray) indexes = fm_spatial_indexes_new(pool);
    g_autofree uint8_t *latest = g_new0(uint8_t, fm_pool_size(pool));
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) near = g_array_new(false, false, sizeof(uint32_t));
    const Search search = {pool, indexes, latest, sources, near};
    /* From pixels to the latest side that has them. A miss reads as FM_SPLIT_TRAIN. */
    g_autoptr(GHashTable) twins = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < ids->len; i++) {
        const uint8_t side = sides[list[i]];
        if (side == FM_SPLIT_TRAIN)
            continue;
        const uint64_t *hash = &fm_pool_item(pool, list[i])->hash;
        if (side > GPOINTER_TO_UINT(g_hash_table_lookup(twins, hash)))
            g_hash_table_insert(twins, (void *)hash, GUINT_TO_POINTER(side));
        mark_overlaps(&search, list[i], side);
    }

    unsigned kept = 0;
    for (size_t i = 0; i < ids->len; i++) {
        const uint64_t *hash = &fm_pool_item(pool, list[i])->hash;
        const unsigned side = sides[list[i]];
        if (side >= latest[list[i]] && side >= GPOINTER_TO_UINT(g_hash_table_lookup(twins, hash)))
            list[kept++] = list[i];
    }
    g_array_set_size(ids, kept);
}
