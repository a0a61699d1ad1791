/* Points and polygons as reference labels. */
#pragma once

#include "import/scene_choice.h"
#include "import/spatial_labels.h"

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

/* Adds a site with its paths. Those in pixels are for `scene.source`. Those on the map are for
 * every scene there, but for one whose ground a scene that is more like `scene.path` shows too. */
bool fm_shapes_add(FmShapes *shapes, FmSite site, const FmPath *paths, size_t count,
                   FmSceneName scene, GError **error);

/* Follows the last site. Of the shapes that name a scene, each scene keeps those that name the
 * pool's files best: another date's are not for it, if it has its own. Returns how many sites are
 * passed over for that, and adds those that meet no scene to *outside. */
size_t fm_shapes_finish(FmShapes *shapes, size_t *outside);
