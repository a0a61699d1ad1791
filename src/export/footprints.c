#include "export/footprints.h"

#include "geo/geotransform.h"
#include "raster/gdal_module.h"

#include <math.h>

static void locate_corners(const FmPool *pool, uint32_t id, FmPoint *corners)
{
    const FmRect rect = fm_pool_item_rect(pool, id);
    const FmBox pixels = fm_box_of_edges(rect);
    fm_geo_locate_corners(fm_geo_of_item(pool, id), pixels, corners);
}

/* A patch across the antimeridian goes on past 180 degrees, not back around the world. */
static void unwrap_longitudes(FmPoint *corners)
{
    for (size_t i = 1; i < FM_CORNERS; i++)
        if (fabs(corners[i].x - corners[0].x) > 270)
            corners[i].x -= copysign(360, corners[i].x - corners[0].x);
}

/* The cross product of the diagonals is twice the area, and positive when anticlockwise. */
static void orient(FmPoint *corners)
{
    const double area = (corners[2].x - corners[0].x) * (corners[3].y - corners[1].y) -
                        (corners[2].y - corners[0].y) * (corners[3].x - corners[1].x);
    if (!isfinite(area)) {
        corners[0].x = NAN;
    } else if (area < 0) {
        const FmPoint second = corners[1];
        corners[1] = corners[3];
        corners[3] = second;
    }
}

/* Does the items at `places` in the job, which are all in the system `from`. */
static bool locate_in_crs(const FmExportJob *job, const char *from, const char *to,
                          const GArray *places, FmPoint *footprints, GError **error)
{
    const size_t count = (size_t)places->len * FM_CORNERS;
    g_autofree FmPoint *corners = g_new(FmPoint, count);
    for (size_t i = 0; i < places->len; i++)
        locate_corners(job->pool, job->ids[g_array_index(places, size_t, i)],
                       corners + i * FM_CORNERS);
    if (*from && g_strcmp0(from, to) != 0) {
        const FmGdal *gdal = fm_gdal_load(job->path, error);
        if (!gdal || !gdal->reproject(job->path, from, to, corners, count, error))
            return false;
    }
    for (size_t i = 0; i < places->len; i++) {
        if (*from && !to)
            unwrap_longitudes(corners + i * FM_CORNERS);
        orient(corners + i * FM_CORNERS);
        memcpy(footprints + g_array_index(places, size_t, i) * FM_CORNERS, corners + i * FM_CORNERS,
               FM_CORNERS * sizeof *corners);
    }
    return true;
}

FmPoint *fm_footprints_new(const FmExportJob *job, const char *crs, GError **error)
{
    /* Setting up a projection is slow, so each system is done once. */
    g_autoptr(GHashTable) systems =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    GArray *places = NULL;
    const char *previous = NULL;
    for (size_t i = 0; i < job->count; i++) {
        char *own = fm_geo_of_item(job->pool, job->ids[i])->crs;
        if (own != previous)
            places = g_hash_table_lookup(systems, own);
        if (!places) {
            places = g_array_new(false, false, sizeof i);
            g_hash_table_insert(systems, own, places);
        }
        g_array_append_val(places, i);
        previous = own;
    }

    g_autofree FmPoint *footprints = g_new(FmPoint, MAX(job->count, 1) * FM_CORNERS);
    GHashTableIter each;
    g_hash_table_iter_init(&each, systems);
    for (void *from, *list; g_hash_table_iter_next(&each, &from, &list);)
        if (!locate_in_crs(job, from, crs, list, footprints, error))
            return NULL;
    return g_steal_pointer(&footprints);
}
