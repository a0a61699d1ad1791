#include "base/lru_cache.h"

#include <xxhash.h>

typedef struct {
    FmCacheKey key;
    void *value;
    size_t cost;
    GList link;
} Entry;

struct FmCache {
    GHashTable *entries;
    GQueue by_use; /* the latest first */
    size_t capacity, cost;
    GDestroyNotify free_value;
};

static guint hash_key(const void *key)
{
    return (guint)XXH3_64bits(key, sizeof(FmCacheKey));
}

static gboolean same_key(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FmCacheKey)) == 0;
}

FmCache *fm_cache_new(size_t capacity, GDestroyNotify free_value)
{
    FmCache *cache = g_new(FmCache, 1);
    *cache = (FmCache){g_hash_table_new(hash_key, same_key), G_QUEUE_INIT, capacity, 0, free_value};
    return cache;
}

static void drop_oldest(FmCache *cache)
{
    Entry *entry = g_queue_pop_tail_link(&cache->by_use)->data;
    g_hash_table_remove(cache->entries, &entry->key);
    cache->cost -= entry->cost;
    cache->free_value(entry->value);
    g_free(entry);
}

void fm_cache_free(FmCache *cache)
{
    while (cache->by_use.length > 0)
        drop_oldest(cache);
    g_hash_table_unref(cache->entries);
    g_free(cache);
}

void *fm_cache_get(FmCache *cache, FmCacheKey key)
{
    Entry *entry = g_hash_table_lookup(cache->entries, &key);
    if (!entry)
        return NULL;
    g_queue_unlink(&cache->by_use, &entry->link);
    g_queue_push_head_link(&cache->by_use, &entry->link);
    return entry->value;
}

void fm_cache_put(FmCache *cache, FmCacheKey key, void *value, size_t cost)
{
    while (cache->by_use.length > 0 && cache->cost + cost > cache->capacity)
        drop_oldest(cache);
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){key, value, cost, {.data = entry}};
    g_hash_table_insert(cache->entries, &entry->key, entry);
    g_queue_push_head_link(&cache->by_use, &entry->link);
    cache->cost += cost;
}
