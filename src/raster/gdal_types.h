/* What import and export exchange with the GDAL module: vector files in, class maps and polygons
 * out. */
#pragma once

#include "geo/geotransform.h"

/* A point, or a polygon as one closed path that returns to its start after each hole: a point is
 * inside if a ray from it crosses the path an odd number of times. */
typedef struct {
    size_t feature;
    size_t first, end; /* in the layer's points */
} FmShape;

/* All that it points to is owned, by GLib's allocator. */
typedef struct {
    char *name;
    char *crs;           /* WKT, or empty */
    GPtrArray *headings; /* the fields' names */
    size_t features;
    GPtrArray *cells;   /* each feature's fields as text, empty where null */
    GStringChunk *text; /* that text */
    GArray *shapes;     /* of FmShape, by feature */
    GArray *points;     /* of FmPoint */
    size_t line;        /* the first feature that is a line, from 1; or 0 */
} FmLayer;

/* What it takes to measure areas in a coordinate system. */
typedef struct {
    double metres;       /* in its unit of length; NaN if it has none */
    char *geographic;    /* its longitude and latitude as WKT, for the caller to free; or NULL */
    double radians;      /* in their unit */
    double major, minor; /* the ellipsoid's half axes, in metres */
} FmGeodesy;

/* A raster of class ids, and one of their confidences. */
typedef struct {
    size_t width, height;
    const FmGeo *geo;
    size_t class_count;       /* the highest id plus one */
    const char *const *names; /* by id; NULL for one that is gone */
    const uint32_t *colours;  /* by id */
    /* Fills each row in turn. Confidence is in percent; a type's largest value is unknown. */
    bool (*row)(void *data, size_t y, uint16_t *classes, uint8_t *confidences, GError **error);
    void *data;
} FmClassRaster;

typedef enum {
    FM_FIELD_INTEGER,
    FM_FIELD_LARGE_INTEGER,
    FM_FIELD_REAL,
    FM_FIELD_TEXT,
} FmFieldType;

/* Closed rings: the outer one, anticlockwise, then the holes. None if it has no place on the map.
 */
typedef struct {
    const char *const *cells; /* its fields as text, NULL where null */
    const FmPoint *points;
    const unsigned *ring_ends; /* in `points` */
    size_t rings;
} FmPolygon;

typedef bool FmPolygonVisitor(void *data, const FmPolygon *polygon, GError **error);

typedef struct FmPolygonTable {
    const char *name, *crs;
    size_t field_count;
    const char *const *names; /* NULL for a field that is left out */
    const FmFieldType *types;
    /* Visits every polygon, and stops if that fails. */
    bool (*each)(const struct FmPolygonTable *table, FmPolygonVisitor *visit, void *data,
                 GError **error);
    const void *data;
} FmPolygonTable;
