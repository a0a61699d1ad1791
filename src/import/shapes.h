/* Points and polygons as reference labels. */
#pragma once

#include "import/spatial_labels.h"

#define FM_ANY_SCENE SIZE_MAX

typedef struct FmShapes FmShapes; /* starts with its FmReference */

/* A point, or a polygon as one closed path: see FmShape. */
typedef struct {
    const FmPoint *points;
    size_t count;
    const char *crs; /* WKT, or "" for the scenes' own; NULL for pixels */
} FmPath;

extern const char fm_wgs84[]; /* as WKT */

bool fm_may_be_degrees(FmBox box);

FmShapes *fm_shapes_new(const FmPool *pool);

/* Adds a site, and lays its paths on `source`, which for those on the map may be FM_ANY_SCENE.
 * Counts it in *outside if it meets none. */
bool fm_shapes_add(FmShapes *shapes, FmSite site, const FmPath *paths, size_t count, size_t source,
                   size_t *outside, GError **error);
