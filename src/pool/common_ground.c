#include "pool/common_ground.h"

#include "raster/gdal_module.h"

#include <math.h>

enum {
    SIDE_POINTS = 3, /* a straight side bends in another system */
    POINTS = SIDE_POINTS * SIDE_POINTS,
};

/* Systems that cannot be converted have no ground in common. */
static bool reproject(const char *from, const char *to, FmPoint *points, size_t count)
{
    if (g_str_equal(from, to))
        return true;
    const FmGdal *gdal = fm_gdal_load("", NULL);
    return gdal && gdal->reproject("", from, to, points, count, NULL);
}

/* Those may run from -180 to 180, or from 0 to 360. */
static bool has_longitudes(const char *crs)
{
    return strstr(crs, "GEOG") && !strstr(crs, "PROJ");
}

static FmPoint point_in(FmBox box, size_t index)
{
    const size_t column = index % SIDE_POINTS, row = index / SIDE_POINTS;
    return (FmPoint){box.left + (box.right - box.left) * (double)column / (SIDE_POINTS - 1),
                     box.low + (box.high - box.low) * (double)row / (SIDE_POINTS - 1)};
}

static void find_in_system(const FmPool *pool, const FmSpatialIndex *spatial, const FmPoint *points,
                           double shift, GArray *found)
{
    const FmBox around = fm_box_around(points, POINTS);
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    fm_spatial_index_sources_in(
        spatial, (FmBox){around.left + shift, around.right + shift, around.low, around.high},
        sources);
    for (size_t s = 0; s < sources->len; s++) {
        const size_t source = g_array_index(sources, size_t, s);
        const FmSource *scene = fm_pool_source(pool, source);
        FmPoint pixels[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            pixels[i] = fm_geo_to_pixels(scene->geo, (FmPoint){points[i].x + shift, points[i].y});
        const FmSceneBox box = {source, fm_box_around(pixels, POINTS)};
        if (source != g_array_index(found, FmSceneBox, 0).source &&
            fm_boxes_meet(box.pixels, (FmBox){0, scene->width, 0, scene->height}))
            g_array_append_val(found, box);
    }
}

GArray *fm_common_ground_find(const FmPool *pool, const GArray *indexes, FmSceneBox box)
{
    GArray *found = g_array_append_val(g_array_new(false, false, sizeof box), box);
    const FmGeo *geo = fm_pool_source(pool, box.source)->geo;
    for (size_t k = 0; geo && *geo->crs && k < indexes->len; k++) {
        const FmSpatialIndex *spatial = &g_array_index(indexes, FmSpatialIndex, k);
        FmPoint points[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            points[i] = fm_geo_locate(geo, point_in(box.pixels, i));
        if (!reproject(geo->crs, spatial->crs, points, POINTS))
            continue;
        const int turns = has_longitudes(spatial->crs);
        for (int turn = -turns; turn <= turns; turn++)
            find_in_system(pool, spatial, points, 360.0 * turn, found);
    }
    return found;
}

bool fm_common_ground_convert(const FmSource *from, const FmSource *to, FmPoint *points,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i] = fm_geo_locate(from->geo, points[i]);
    if (!reproject(from->geo->crs, to->geo->crs, points, count))
        return false;
    const bool turns = has_longitudes(to->geo->crs);
    const double middle = fm_geo_locate(to->geo, (FmPoint){to->width / 2.0, to->height / 2.0}).x;
    for (size_t i = 0; i < count; i++) {
        points[i].x += turns ? 360 * round((middle - points[i].x) / 360) : 0;
        points[i] = fm_geo_to_pixels(to->geo, points[i]);
    }
    return true;
}
