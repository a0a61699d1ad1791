#include "session/item_matching.h"

typedef struct {
    uint64_t pixels;
    uint32_t item;
} IndexEntry;

static int compare_entries(const void *left, const void *right)
{
    const IndexEntry *a = left;
    const IndexEntry *b = right;
    return a->pixels != b->pixels ? (a->pixels > b->pixels ? 1 : -1)
                                  : (a->item > b->item) - (a->item < b->item);
}

GArray *fm_item_index_new(const FmPool *pool)
{
    GArray *index = g_array_new(false, false, sizeof(IndexEntry));
    for (uint32_t item = 0; item < fm_pool_size(pool); item++)
        g_array_append_vals(index, &(IndexEntry){fm_pool_item(pool, item)->hash, item}, 1);
    g_array_sort(index, compare_entries);
    return index;
}

static size_t count_before(const GArray *index, uint64_t pixels, uint32_t item)
{
    size_t low = 0;
    for (size_t high = index->len; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_entries(&g_array_index(index, IndexEntry, middle),
                            &(IndexEntry){pixels, item}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t fm_item_index_find(const GArray *index, uint64_t pixels, uint32_t copy)
{
    const size_t first = count_before(index, pixels, 0);
    const size_t end = count_before(index, pixels, FM_NO_ITEM);
    return first == end || copy == FM_NO_ITEM
               ? FM_NO_ITEM
               : g_array_index(index, IndexEntry, MIN(first + copy, end - 1)).item;
}

uint32_t fm_item_index_copy(const GArray *index, uint64_t pixels, uint32_t item)
{
    return (uint32_t)(count_before(index, pixels, item) - count_before(index, pixels, 0));
}

uint32_t *fm_items_match(const GArray *from, const GArray *to)
{
    uint32_t *matches = g_new(uint32_t, from->len);
    for (size_t i = 0; i < from->len; i++) {
        const IndexEntry entry = g_array_index(from, IndexEntry, i);
        matches[entry.item] = fm_item_index_find(
            to, entry.pixels, fm_item_index_copy(from, entry.pixels, entry.item));
    }
    return matches;
}

GArray *fm_strikes_on_copies(const FmLabelState *labels, const FmPool *own, const FmPool *pool)
{
    size_t count;
    const FmObservation *strikes = fm_labels_strikes(labels, &count);
    /* For each hash of pixels its last strike-out, and for each the one before; counted from 1. */
    g_autoptr(GHashTable) last = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree size_t *before = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        void *hash = (void *)&fm_pool_item(own, strikes[i].item)->hash;
        before[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(last, hash));
        g_hash_table_insert(last, hash, GSIZE_TO_POINTER(i + 1));
    }

    GArray *found = g_array_new(false, false, sizeof(FmObservation));
    for (uint32_t item = 0; count > 0 && item < fm_pool_size(pool); item++)
        for (size_t i =
                 GPOINTER_TO_SIZE(g_hash_table_lookup(last, &fm_pool_item(pool, item)->hash));
             i > 0; i = before[i - 1])
            g_array_append_vals(found, &(FmObservation){item, strikes[i - 1].label}, 1);
    return found;
}
