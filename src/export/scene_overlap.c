/* Which scenes show the same ground, whatever their coordinate systems. */
#include "export/split.h"

#include "pool/spatial_index.h"
#include "raster/gdal_module.h"

enum {
    SIDE_POINTS = 3, /* a straight side bends in another system */
    POINTS = SIDE_POINTS * SIDE_POINTS,
};

static FmPoint point_in(FmBox box, size_t index)
{
    const size_t column = index % SIDE_POINTS, row = index / SIDE_POINTS;
    return (FmPoint){box.left + (box.right - box.left) * (double)column / (SIDE_POINTS - 1),
                     box.low + (box.high - box.low) * (double)row / (SIDE_POINTS - 1)};
}

static void find_in_system(const FmPool *pool, const FmSpatialIndex *spatial, const FmPoint *points,
                           double shift, GArray *found)
{
    FmPoint moved[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        moved[i] = (FmPoint){points[i].x + shift, points[i].y};
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(size_t));
    fm_spatial_index_sources_in(spatial, fm_box_around(moved, POINTS), sources);
    for (size_t s = 0; s < sources->len; s++) {
        const size_t source = g_array_index(sources, size_t, s);
        FmPoint pixels[POINTS];
        if (source == g_array_index(found, FmSceneBox, 0).source)
            continue;
        for (size_t i = 0; i < POINTS; i++)
            pixels[i] = fm_geo_to_pixels(fm_pool_source(pool, source)->geo, moved[i]);
        const FmSceneBox box = {source, fm_box_around(pixels, POINTS)};
        const FmSource *scene = fm_pool_source(pool, source);
        if (fm_boxes_meet(box.pixels, (FmBox){0, scene->width, 0, scene->height}))
            g_array_append_val(found, box);
    }
}

void fm_split_find_ground(const FmPool *pool, const GArray *indexes, FmSceneBox box, GArray *found)
{
    g_array_append_vals(g_array_set_size(found, 0), &box, 1);
    const FmGeo *geo = fm_pool_source(pool, box.source)->geo;
    for (size_t k = 0; geo && *geo->crs && k < indexes->len; k++) {
        const FmSpatialIndex *spatial = &g_array_index(indexes, FmSpatialIndex, k);
        FmPoint points[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            points[i] = fm_geo_locate(geo, point_in(box.pixels, i));
        /* Systems that cannot be converted have no ground in common. */
        if (!g_str_equal(spatial->crs, geo->crs) &&
            !fm_gdal_load("", NULL)->reproject("", geo->crs, spatial->crs, points, POINTS, NULL))
            continue;
        /* Longitudes may run from 0 to 360. */
        const int turns = !strstr(spatial->crs, "PROJ");
        for (int turn = -turns; turn <= turns; turn++)
            find_in_system(pool, spatial, points, 360.0 * turn, found);
    }
}
