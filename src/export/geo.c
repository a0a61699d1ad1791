#include "export/geo.h"

#include <stdio.h>

const FmGeo *fm_geo_of_item(const FmPool *pool, size_t id)
{
    return fm_pool_source(pool, fm_pool_item(pool, id)->source)->geo;
}

FmPoint fm_geo_locate(const FmGeo *geo, double x, double y)
{
    const double *t = geo->transform;
    return (FmPoint){t[0] + x * t[1] + y * t[2], t[3] + x * t[4] + y * t[5]};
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
