#include "learn/minrisk/ridge_output_cache.h"

enum {
    MOST_VALUES = 1 << 22 /* outputs kept; then the cache starts afresh */
};

struct FmRidgeCache {
    const FmRidge *ridge;
    GHashTable *rows; /* item -> 1 + its row of `values` */
    GArray *values;   /* one float per class in each row */
};

FmRidgeCache *fm_ridge_cache_new(const FmRidge *ridge)
{
    FmRidgeCache *cache = g_new(FmRidgeCache, 1);
    *cache = (FmRidgeCache){ridge, g_hash_table_new(NULL, NULL),
                            g_array_new(false, false, sizeof(float))};
    return cache;
}

void fm_ridge_cache_free(FmRidgeCache *cache)
{
    if (!cache)
        return;
    g_hash_table_unref(cache->rows);
    g_array_unref(cache->values);
    g_free(cache);
}

static size_t row_after(const FmRidgeCache *cache, uint32_t item)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(cache->rows, GUINT_TO_POINTER(item)));
}

void fm_ridge_cache_prefetch(FmRidgeCache *cache, const uint32_t *items, size_t count)
{
    const size_t classes = cache->ridge->balance.count;
    if (count * classes > MOST_VALUES)
        return;
    if (cache->values->len > MOST_VALUES) {
        g_hash_table_remove_all(cache->rows);
        g_array_set_size(cache->values, 0);
    }

    g_autofree uint32_t *missing = g_new(uint32_t, count);
    const size_t known = cache->values->len / classes;
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        if (row_after(cache, items[i]) > 0)
            continue;
        missing[added++] = items[i];
        g_hash_table_insert(cache->rows, GUINT_TO_POINTER(items[i]),
                            GSIZE_TO_POINTER(known + added));
    }
    g_auto(FmMatrix) outputs = fm_ridge_apply_items(cache->ridge, missing, added);
    g_array_set_size(cache->values, (guint)((known + added) * classes));
    for (size_t i = 0; i < added; i++)
        for (size_t j = 0; j < classes; j++)
            g_array_index(cache->values, float, (known + i) * classes + j) =
                fm_matrix_row(&outputs, j)[i];
}

FmMatrix fm_ridge_cache_outputs(const FmRidgeCache *cache, const uint32_t *items, size_t count)
{
    const size_t classes = cache->ridge->balance.count;
    FmMatrix outputs = fm_matrix_new(classes, count);
    for (size_t i = 0; i < count; i++) {
        const size_t after = row_after(cache, items[i]);
        if (after == 0) {
            fm_matrix_clear(&outputs);
            return fm_ridge_apply_items(cache->ridge, items, count);
        }
        for (size_t j = 0; j < classes; j++)
            fm_matrix_row(&outputs, j)[i] =
                g_array_index(cache->values, float, (after - 1) * classes + j);
    }
    return outputs;
}
