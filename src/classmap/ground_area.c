/* A pixel's area is measured at the nodes of a coarse grid, and interpolated between them. */
#include "classmap/ground_area.h"

#include "pool/item_geometry.h"
#include "raster/gdal_module.h"

#include <math.h>

enum {
    CELLS = 64, /* along each side; on a map of the world, an error of 0.03% */
    NODES = CELLS + 1,
};

static const double most_distortion = 0.01;

struct FmGroundArea {
    double uniform;          /* every pixel's area, or NaN if they differ */
    double across, down;     /* cells per pixel */
    double at[NODES][NODES]; /* the outer nodes are the centres of the outer pixels */
};

/* From longitude and latitude to metres from the centre of the globe. */
static void to_geocentric(const FmGeodesy *globe, FmPoint point, double out[3])
{
    const double longitude = point.x * globe->radians, latitude = point.y * globe->radians;
    const double a = globe->major * cos(latitude), b = globe->minor * sin(latitude);
    const double from_axis = globe->major * a / hypot(a, b);
    out[0] = from_axis * cos(longitude);
    out[1] = from_axis * sin(longitude);
    out[2] = globe->minor * b / hypot(a, b);
}

/* Half the cross product of the diagonals, which holds at a pole and the antimeridian too. */
static double area_within(const FmGeodesy *globe, const FmPoint corners[FM_CORNERS])
{
    double p[FM_CORNERS][3], square = 0;
    for (size_t i = 0; i < FM_CORNERS; i++)
        to_geocentric(globe, corners[i], p[i]);
    for (size_t k = 0; k < 3; k++) {
        const size_t u = (k + 1) % 3, v = (k + 2) % 3;
        const double part =
            (p[2][u] - p[0][u]) * (p[3][v] - p[1][v]) - (p[2][v] - p[0][v]) * (p[3][u] - p[1][u]);
        square += part * part;
    }
    return sqrt(square) / 2;
}

/* At every `step`th node. Returns whether any is off the area on the map by too much. */
static bool measure(FmGroundArea *ground, const FmSource *scene, const FmGdal *gdal,
                    const FmGeodesy *globe, size_t step)
{
    bool distorted = isnan(ground->uniform);
    for (size_t j = 0; j < NODES; j += step)
        for (size_t i = 0; i < NODES; i += step) {
            const double x = (double)i / ground->across, y = (double)j / ground->down;
            FmPoint corners[FM_CORNERS];
            fm_geo_locate_corners(scene->geo, (FmBox){x, x + 1, y, y + 1}, corners);
            const bool found =
                gdal->reproject("", scene->geo->crs, globe->geographic, corners, FM_CORNERS, NULL);
            ground->at[j][i] = found ? area_within(globe, corners) : NAN;
            distorted |= fabs(ground->at[j][i] / ground->uniform - 1) > most_distortion;
        }
    return distorted;
}

FmGroundArea *fm_ground_area_new(const FmSource *scene)
{
    const FmGdal *gdal = scene->geo && *scene->geo->crs ? fm_gdal_load("", NULL) : NULL;
    if (!gdal)
        return NULL;
    const FmGeodesy globe = gdal->geodesy(scene->geo->crs);
    const double *t = scene->geo->transform;
    FmGroundArea *ground = g_new0(FmGroundArea, 1);
    ground->uniform = fabs(t[1] * t[5] - t[2] * t[4]) * globe.metres * globe.metres;
    ground->across = (double)CELLS / MAX(scene->width - 1, 1);
    ground->down = (double)CELLS / MAX(scene->height - 1, 1);
    if (globe.geographic && measure(ground, scene, gdal, &globe, CELLS / 4)) {
        measure(ground, scene, gdal, &globe, 1);
        ground->uniform = NAN;
    } else if (isnan(ground->uniform)) {
        g_clear_pointer(&ground, g_free);
    }
    g_free(globe.geographic);
    return ground;
}

double fm_ground_area_of_run(const FmGroundArea *ground, uint32_t x, uint32_t y, uint32_t length)
{
    if (!ground || !isnan(ground->uniform))
        return ground ? ground->uniform * length : NAN;
    const size_t j = MIN((size_t)(y * ground->down), CELLS - 1);
    const double v = y * ground->down - (double)j, *above = ground->at[j],
                 *below = ground->at[j + 1];
    const uint32_t most = (uint32_t)(1 / ground->across) + 1;
    double area = 0;
    for (uint32_t part; length > 0; x += part, length -= part) {
        part = MIN(length, most);
        const double middle = (x + (part - 1) / 2.0) * ground->across;
        const size_t i = MIN((size_t)middle, CELLS - 1);
        const double u = middle - (double)i;
        area += part * ((1 - v) * ((1 - u) * above[i] + u * above[i + 1]) +
                        v * ((1 - u) * below[i] + u * below[i + 1]));
    }
    return area;
}

double *fm_ground_area_of_regions(const FmPool *pool)
{
    double *areas = g_new0(double, fm_pool_size(pool));
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmSource *scene = fm_pool_source(pool, s);
        g_autoptr(FmGroundArea) ground = fm_ground_area_new(scene);
        const bool varies = ground && isnan(ground->uniform);
        size_t id, end;
        for (fm_pool_source_items(pool, s, &id, &end); !varies && id < end; id++)
            areas[id] =
                (double)fm_pool_item_area(pool, id) * fm_ground_area_of_run(ground, 0, 0, 1);
        g_autofree uint32_t *ids = g_new(uint32_t, scene->width);
        for (uint32_t y = 0; varies && y < scene->height; y++) {
            fm_pool_item_raster(pool, s, (FmRect){0, y, scene->width, 1}, scene->width, 1, ids);
            for (uint32_t x = 0; x < scene->width; x++)
                if (ids[x] != FM_NO_ITEM)
                    areas[ids[x]] += fm_ground_area_of_run(ground, x, y, 1);
        }
    }
    return areas;
}
