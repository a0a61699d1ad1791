/* The items that a point or a polygon stands for. */
#pragma once

#include "pool/spatial_index.h"

/* Appends the ids of a georeferenced source's items whose centres the polygon holds, to a GArray of
 * uint32_t. `path` is closed, and in the source's system. */
void fm_cover_centres(const FmPool *pool, size_t source, const FmPoint *path, size_t count,
                      GArray *ids);

/* Appends the item under a point whose centre is nearest, if there is one. */
void fm_cover_point(const FmPool *pool, size_t source, FmPoint point, GArray *ids);

/* A point inside a polygon, halfway up; or the only point of a path. */
FmPoint fm_cover_middle(const FmPoint *path, size_t count);
