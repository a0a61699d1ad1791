#include "tui/picture/cache.h"

typedef struct {
    GList link; /* in `by_use` */
    GBytes *name, *value;
} Entry;

struct TuiCache {
    GMutex lock;
    GHashTable *by_name;
    GQueue by_use; /* the latest first */
    size_t size, budget;
};

static size_t entry_size(const Entry *entry)
{
    return sizeof *entry + g_bytes_get_size(entry->name) + g_bytes_get_size(entry->value);
}

static void drop_oldest(TuiCache *cache)
{
    Entry *entry = g_queue_pop_tail_link(&cache->by_use)->data;
    cache->size -= entry_size(entry);
    g_hash_table_remove(cache->by_name, entry->name);
    g_bytes_unref(entry->name);
    g_bytes_unref(entry->value);
    g_free(entry);
}

TuiCache *tui_cache_new(size_t budget)
{
    TuiCache *cache = g_new0(TuiCache, 1);
    g_mutex_init(&cache->lock);
    cache->by_name = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    cache->budget = budget;
    return cache;
}

void tui_cache_free(TuiCache *cache)
{
    tui_cache_empty(cache);
    g_hash_table_unref(cache->by_name);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

void tui_cache_empty(TuiCache *cache)
{
    g_mutex_lock(&cache->lock);
    while (cache->by_use.length > 0)
        drop_oldest(cache);
    g_mutex_unlock(&cache->lock);
}

GBytes *tui_cache_get(TuiCache *cache, GBytes *name)
{
    GBytes *value = NULL;
    g_mutex_lock(&cache->lock);
    Entry *entry = g_hash_table_lookup(cache->by_name, name);
    if (entry) {
        g_queue_unlink(&cache->by_use, &entry->link);
        g_queue_push_head_link(&cache->by_use, &entry->link);
        value = g_bytes_ref(entry->value);
    }
    g_mutex_unlock(&cache->lock);
    return value;
}

void tui_cache_put(TuiCache *cache, GBytes *name, GBytes *value)
{
    g_mutex_lock(&cache->lock);
    if (!g_hash_table_contains(cache->by_name, name)) {
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){{.data = entry}, g_bytes_ref(name), g_bytes_ref(value)};
        g_hash_table_insert(cache->by_name, name, entry);
        g_queue_push_head_link(&cache->by_use, &entry->link);
        cache->size += entry_size(entry);
        while (cache->size > cache->budget && cache->by_use.length > 1)
            drop_oldest(cache);
    }
    g_mutex_unlock(&cache->lock);
}
