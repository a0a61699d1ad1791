/* The items that a source is cut into, before any is left out. It is no smaller than its patch. */
#pragma once

#include "pool/pool.h"

size_t fm_grid_count(const FmSource *source);

/* Fails, naming `path`, if the source or its items are past a limit. */
bool fm_grid_check(const FmSource *source, const char *path, GError **error);

/* All of them, in reading order, with only their places set. The caller frees them. */
FmItem *fm_grid_lay(const FmSource *source);
