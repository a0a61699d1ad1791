#include "session/item_matching.h"

#include "store/event.h"

uint32_t *fm_items_match(const FmPool *from, const FmPool *to)
{
    /* For each hash its first unused item in `to`, and for each item the next with its hash. */
    g_autoptr(GHashTable) unused = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree uint32_t *next = g_new(uint32_t, fm_pool_size(to));
    for (uint32_t id = (uint32_t)fm_pool_size(to); id-- > 0;) {
        void *hash = (void *)&fm_pool_item(to, id)->hash;
        void *later;
        next[id] =
            g_hash_table_lookup_extended(unused, hash, NULL, &later) ? GPOINTER_TO_UINT(later) : id;
        g_hash_table_insert(unused, hash, GUINT_TO_POINTER(id));
    }

    uint32_t *twins = g_new(uint32_t, fm_pool_size(from));
    for (size_t id = 0; id < fm_pool_size(from); id++) {
        void *hash;
        void *twin;
        twins[id] = FM_NO_ITEM;
        if (g_hash_table_lookup_extended(unused, &fm_pool_item(from, id)->hash, &hash, &twin)) {
            twins[id] = GPOINTER_TO_UINT(twin);
            g_hash_table_insert(unused, hash, GUINT_TO_POINTER(next[twins[id]]));
        }
    }
    return twins;
}

GArray *fm_twins_strikes(const FmLabelState *labels, const FmPool *own, const FmPool *pool)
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
