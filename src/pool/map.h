/* Where items lie on the map. */
#pragma once

#include "pool/pool.h"

/* On a map, easting or longitude comes first. */
typedef struct {
    double x, y;
} FmPoint;

typedef struct {
    double left, right, low, high;
} FmBox;

/* The least box around some points. It meets no other if one of them is not finite. */
FmBox fm_box_around(const FmPoint *points, size_t count);

static inline bool fm_boxes_meet(FmBox a, FmBox b)
{
    return a.left <= b.right && b.left <= a.right && a.low <= b.high && b.low <= a.high;
}

/* NULL if the item's source is not georeferenced. */
const FmGeo *fm_geo_of_item(const FmPool *pool, size_t id);

/* From pixels to the map, and back. */
FmPoint fm_geo_locate(const FmGeo *geo, double x, double y);
FmPoint fm_geo_to_pixels(const FmGeo *geo, FmPoint point);

/* The box around a georeferenced source, without `inset` pixels along its edges. */
FmBox fm_geo_box(const FmSource *source, double inset);

/* Writes a coordinate with 15 digits, and returns `text`. */
const char *fm_geo_format(char text[G_ASCII_DTOSTR_BUF_SIZE], double value);

/* "EPSG:32618" where the system has such a code, else its name; NULL if there is no system. */
char *fm_geo_crs_name(const FmGeo *geo);
