/* Points and polygons as reference labels. */
#pragma once

#include "import/spatial_labels.h"

typedef struct FmShapes FmShapes; /* starts with its FmReference */

/* A point, or a polygon as one closed path: see FmShape. */
typedef struct {
    const FmPoint *points;
    size_t count;
    const char *crs; /* interned WKT, or "" for the scenes' own; NULL for the pixels of `source` */
    size_t source;
} FmPath;

extern const char fm_wgs84[]; /* as WKT */

bool fm_may_be_degrees(FmBox box);

FmShapes *fm_shapes_new(const FmPool *pool);

/* Copies the path. A site's paths are added one after another. */
void fm_shapes_add(FmShapes *shapes, int32_t site, FmPath path);

/* Lays the paths on the scenes; call it once, after the last is added. Counts the sites that meet
 * no scene. `name` is for messages. */
bool fm_shapes_place(FmShapes *shapes, const char *name, size_t *outside, GError **error);
