/* Bytes by name, within a budget: what was used longest ago goes first. Safe for any thread. */
#pragma once

#include <glib.h>

typedef struct TuiCache TuiCache;

TuiCache *tui_cache_new(size_t budget);
void tui_cache_free(TuiCache *cache);
void tui_cache_empty(TuiCache *cache);

/* A new reference, or NULL. */
GBytes *tui_cache_get(TuiCache *cache, GBytes *name);

/* Takes references of its own. A name that is there keeps its value. */
void tui_cache_put(TuiCache *cache, GBytes *name, GBytes *value);
