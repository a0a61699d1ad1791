/* Where items lie on the map. */
#pragma once

#include "pool/pool.h"

typedef struct {
    double x, y;
} FmPoint;

/* NULL if the item's source is not georeferenced. */
const FmGeo *fm_geo_of_item(const FmPool *pool, size_t id);

FmPoint fm_geo_locate(const FmGeo *geo, double x, double y);

/* Writes a coordinate with 15 digits, and returns `text`. */
const char *fm_geo_format(char text[G_ASCII_DTOSTR_BUF_SIZE], double value);

/* "EPSG:32618" where the system has such a code, else its name; NULL if there is no system. */
char *fm_geo_crs_name(const FmGeo *geo);
