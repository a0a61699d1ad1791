/* The connected areas of a class map as polygons with holes, valid by the OGC's rules. */
#pragma once

#include "classmap/class_map.h"

#define FM_NO_AREA UINT32_MAX

/* Pixels with the same key that are joined through their sides. */
typedef struct {
    uint32_t key;
    size_t pixels;
    double square_metres; /* or NaN */
    double confidence;    /* the mean, from 0 to 1 */
    bool is_human;        /* every pixel of it */
    GArray *points;    /* FmPoint, in pixels: closed rings, the outer one first. May be changed. */
    GArray *ring_ends; /* of unsigned: where each ends in `points` */
} FmArea;

typedef struct {
    uint32_t (*key)(void *data, FmMapPixel pixel); /* FM_NO_AREA to leave the pixel out */
    bool (*visit)(void *data, const FmArea *area, GError **error);
    void *data;
    bool densify; /* long sides get more points, so that they bend when they are reprojected */
} FmPolygonizer;

/* Visits a scene's areas in the reading order of their first pixels. Memory grows with the length
 * of their outlines. */
bool fm_polygonize(FmMapRows *rows, const FmPolygonizer *polygonizer, GError **error);
