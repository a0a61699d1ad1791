/* Values that are costly to make, of which those used longest ago are dropped. For one thread. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint32_t source, row, level, x, y;
} FmCacheKey;

typedef struct FmCache FmCache;

FmCache *fm_cache_new(size_t capacity, GDestroyNotify free_value);
void fm_cache_free(FmCache *cache);

/* The value, or NULL. It lives until the next fm_cache_put. */
void *fm_cache_get(FmCache *cache, FmCacheKey key);

/* Takes a value for a key that has none. It is kept even if it alone is past the capacity. */
void fm_cache_put(FmCache *cache, FmCacheKey key, void *value, size_t cost);
