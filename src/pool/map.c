#include "pool/map.h"

#include <math.h>
#include <stdio.h>

FmBox fm_box_around(const FmPoint *points, size_t count)
{
    const FmBox empty = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    FmBox box = empty;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(points[i].x) || !isfinite(points[i].y))
            return empty;
        box = (FmBox){fmin(box.left, points[i].x), fmax(box.right, points[i].x),
                      fmin(box.low, points[i].y), fmax(box.high, points[i].y)};
    }
    return box;
}

const FmGeo *fm_geo_of_item(const FmPool *pool, size_t id)
{
    return fm_pool_source(pool, fm_pool_item(pool, id)->source)->geo;
}

FmPoint fm_geo_locate(const FmGeo *geo, double x, double y)
{
    const double *t = geo->transform;
    return (FmPoint){t[0] + x * t[1] + y * t[2], t[3] + x * t[4] + y * t[5]};
}

FmPoint fm_geo_to_pixels(const FmGeo *geo, FmPoint point)
{
    const double *t = geo->transform;
    const double determinant = t[1] * t[5] - t[2] * t[4];
    const double x = point.x - t[0];
    const double y = point.y - t[3];
    return (FmPoint){(x * t[5] - y * t[2]) / determinant, (y * t[1] - x * t[4]) / determinant};
}

FmBox fm_geo_box(const FmSource *source, double inset)
{
    const double right = source->width - inset;
    const double bottom = source->height - inset;
    const FmPoint corners[] = {
        fm_geo_locate(source->geo, inset, inset),
        fm_geo_locate(source->geo, right, inset),
        fm_geo_locate(source->geo, inset, bottom),
        fm_geo_locate(source->geo, right, bottom),
    };
    return fm_box_around(corners, G_N_ELEMENTS(corners));
}

const char *fm_geo_format(char text[G_ASCII_DTOSTR_BUF_SIZE], double value)
{
    return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", value);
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
