/* The area of a scene's pixels on the ground, in square metres.
 *
 * Where the projection keeps areas to 1% all over the scene, as UTM does, it is the area on the
 * map: a pixel of 10 m has 100. In any other system it is the area on the ellipsoid. */
#pragma once

#include "pool/pool.h"

typedef struct FmGroundArea FmGroundArea;

/* NULL for a scene without a coordinate system, or if GDAL is missing. */
FmGroundArea *fm_ground_area_new(const FmSource *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmGroundArea, g_free)

/* Of `length` pixels in row `y`, from `x` on. NaN if `ground` is NULL, or they are off the globe.
 */
double fm_ground_area_of_run(const FmGroundArea *ground, uint32_t x, uint32_t y, uint32_t length);

/* Of each region of a pool, by id, for the caller to free. */
double *fm_ground_area_of_regions(const FmPool *pool);
