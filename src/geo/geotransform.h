/* Points and bounding boxes, and their conversion between pixel and map coordinates. */
#pragma once

#include "image/image.h"

/* A coordinate system and an affine geotransform t, in GDAL's order: pixel (x, y), from the top
 * left, lies at (t[0] + x t[1] + y t[2], t[3] + x t[4] + y t[5]). */
typedef struct {
    double transform[6];
    char *crs; /* WKT, or empty */
} FmGeo;

void fm_geo_free(FmGeo *geo);

enum {
    FM_CORNERS = 4
};

/* On a map, easting or longitude comes first. */
typedef struct {
    double x, y;
} FmPoint;

typedef struct {
    double left, right, low, high;
} FmBox;

/* The smallest box around some points. It meets no other if one of them is not finite. */
FmBox fm_box_around(const FmPoint *points, size_t count);

/* The box along a rectangle's edges. Those of two that touch meet. */
FmBox fm_box_of_edges(FmRect rect);

/* The box around the centres of a rectangle's pixels. Those of two that only touch do not meet. */
FmBox fm_box_of_centres(FmRect rect);

static inline bool fm_boxes_meet(FmBox a, FmBox b)
{
    return a.left <= b.right && b.left <= a.right && a.low <= b.high && b.low <= a.high;
}

static inline FmBox fm_boxes_join(FmBox a, FmBox b)
{
    return (FmBox){MIN(a.left, b.left), MAX(a.right, b.right), MIN(a.low, b.low),
                   MAX(a.high, b.high)};
}

static inline FmPoint fm_rect_centre(FmRect rect)
{
    return (FmPoint){rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

/* From pixels to the map, and back. */
FmPoint fm_geo_locate(const FmGeo *geo, FmPoint pixel);
FmPoint fm_geo_to_pixels(const FmGeo *geo, FmPoint point);

/* The corners of a box of pixels on the map, from the top left one downwards and around. */
void fm_geo_locate_corners(const FmGeo *geo, FmBox pixels, FmPoint corners[FM_CORNERS]);

/* Where a box of pixels lies on the map. */
FmBox fm_geo_locate_box(const FmGeo *geo, FmBox pixels);

/* "EPSG:32618" where the system has such a code, else its name; NULL if there is no system. */
char *fm_geo_crs_name(const FmGeo *geo);
