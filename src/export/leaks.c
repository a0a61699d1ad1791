#include "export/leaks.h"

#include "export/export.h"

typedef struct {
    const FmPool *pool;
    const uint8_t *sides;
    const uint32_t *ids;
    size_t count;
    bool *leaking; /* by place in `ids` */
} Search;

/* The first place from `low` on whose item is not before (x, y) of the source in reading order. */
static size_t seek(const Search *search, size_t low, uint32_t source, int64_t x, int64_t y)
{
    for (size_t high = search->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const FmItem *item = fm_pool_item(search->pool, search->ids[middle]);
        if (item->source != source ? item->source < source
            : item->y != y         ? item->y < y
                                   : item->x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Goes through the rows of patches that reach into that of `id`, and in each only the columns. */
static void mark_overlaps(const Search *search, uint32_t id)
{
    const uint32_t source = fm_pool_item(search->pool, id)->source;
    const FmRect rect = fm_pool_item_rect(search->pool, id);
    const int64_t left = (int64_t)rect.x - rect.width + 1;
    size_t at = seek(search, 0, source, left, (int64_t)rect.y - rect.height + 1);
    while (at < search->count) {
        const FmItem *item = fm_pool_item(search->pool, search->ids[at]);
        if (item->source != source || item->y >= rect.y + rect.height)
            break;
        if (item->x < left || item->x >= rect.x + rect.width) {
            at = seek(search, at, source, left, (int64_t)item->y + (item->x >= left));
        } else {
            search->leaking[at] |= search->sides[search->ids[at]] < search->sides[id];
            at++;
        }
    }
}

void fm_leaks_remove(const FmPool *pool, const uint8_t *sides, GArray *ids)
{
    uint32_t *list = (uint32_t *)ids->data;
    g_autofree bool *leaking = g_new0(bool, ids->len);
    const Search search = {pool, sides, list, ids->len, leaking};
    /* From pixels to the latest side that has them. A miss reads as FM_SIDE_TRAIN. */
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < ids->len; i++) {
        const FmItem *item = fm_pool_item(pool, list[i]);
        const FmSource *source = fm_pool_source(pool, item->source);
        const unsigned side = sides[list[i]];
        if (side > GPOINTER_TO_UINT(g_hash_table_lookup(latest, &item->hash)))
            g_hash_table_insert(latest, (void *)&item->hash, GUINT_TO_POINTER(side));
        if (side != FM_SIDE_TRAIN && source->patch && !source->rows)
            mark_overlaps(&search, list[i]);
    }

    unsigned kept = 0;
    for (size_t i = 0; i < ids->len; i++) {
        const uint64_t *hash = &fm_pool_item(pool, list[i])->hash;
        if (!leaking[i] && sides[list[i]] >= GPOINTER_TO_UINT(g_hash_table_lookup(latest, hash)))
            list[kept++] = list[i];
    }
    g_array_set_size(ids, kept);
}
