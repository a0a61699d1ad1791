#include "geo/geotransform.h"

#include <math.h>
#include <stdio.h>

FmBox fm_box_around(const FmPoint *points, size_t count)
{
    const FmBox empty = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    FmBox box = empty;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(points[i].x) || !isfinite(points[i].y))
            return empty;
        box = fm_boxes_join(box, (FmBox){points[i].x, points[i].x, points[i].y, points[i].y});
    }
    return box;
}

FmBox fm_box_of_edges(FmRect rect)
{
    return (FmBox){rect.x, rect.x + rect.width, rect.y, rect.y + rect.height};
}

FmBox fm_box_of_centres(FmRect rect)
{
    return (FmBox){rect.x + 0.5, rect.x + rect.width - 0.5, rect.y + 0.5,
                   rect.y + rect.height - 0.5};
}

void fm_geo_free(FmGeo *geo)
{
    if (geo)
        g_free(geo->crs);
    g_free(geo);
}

FmPoint fm_geo_locate(const FmGeo *geo, FmPoint pixel)
{
    const double *t = geo->transform;
    return (FmPoint){t[0] + pixel.x * t[1] + pixel.y * t[2],
                     t[3] + pixel.x * t[4] + pixel.y * t[5]};
}

FmPoint fm_geo_to_pixels(const FmGeo *geo, FmPoint point)
{
    const double *t = geo->transform;
    const double determinant = t[1] * t[5] - t[2] * t[4];
    const double x = point.x - t[0];
    const double y = point.y - t[3];
    return (FmPoint){(x * t[5] - y * t[2]) / determinant, (y * t[1] - x * t[4]) / determinant};
}

void fm_geo_locate_corners(const FmGeo *geo, FmBox pixels, FmPoint corners[FM_CORNERS])
{
    corners[0] = fm_geo_locate(geo, (FmPoint){pixels.left, pixels.low});
    corners[1] = fm_geo_locate(geo, (FmPoint){pixels.left, pixels.high});
    corners[2] = fm_geo_locate(geo, (FmPoint){pixels.right, pixels.high});
    corners[3] = fm_geo_locate(geo, (FmPoint){pixels.right, pixels.low});
}

FmBox fm_geo_locate_box(const FmGeo *geo, FmBox pixels)
{
    FmPoint corners[FM_CORNERS];
    fm_geo_locate_corners(geo, pixels, corners);
    return fm_box_around(corners, FM_CORNERS);
}

/* WKT starts with the system's name, and ends with its code if it has one:
 * AUTHORITY["EPSG","4326"]] in version 1, ID["EPSG",4326]] in 2. Reading that here spares a table
 * the time to load GDAL. */
char *fm_geo_crs_name(const FmGeo *geo)
{
    const char *last = g_strrstr(geo->crs, ",AUTHORITY[");
    if (!last)
        last = g_strrstr(geo->crs, ",ID[");
    const char *end = last ? strchr(last, ']') : NULL;
    char authority[16], code[16];
    if (end && g_str_equal(end, "]]") &&
        sscanf(last, "%*[^\"]\"%15[^\"]%*[,\"]%15[^]\"]", authority, code) == 2)
        return g_strconcat(authority, ":", code, NULL);
    const char *name = strchr(geo->crs, '"');
    return name ? g_strndup(name + 1, strcspn(name + 1, "\"")) : NULL;
}
