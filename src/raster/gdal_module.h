/* GDAL takes 90 ms to start and may not be installed, so all that needs it is in a shared module,
 * which is loaded on first use. The program and the module meet in this table alone. */
#pragma once

#include "raster/gdal_types.h"
#include "raster/raster.h"

typedef struct {
    /* Any local raster that GDAL can read. */
    FmRaster *(*open_raster)(const FmOpening *opening, GError **error);

    /* The content of a file in an archive. */
    GBytes *(*read_member)(const char *path, GError **error);

    /* The polygons of a vector file, or a georeferenced raster, drawn on the grid of a scene: not
     * zero in the area that they mark. A raster keeps its values, as floats. `geo` may be NULL, and
     * must outlive the result. */
    FmRaster *(*open_area)(const char *path, const FmGeo *geo, uint32_t width, uint32_t height,
                           GError **error);

    /* The names that a raster has for its values, by value and "" where it has none; or NULL. */
    char **(*read_categories)(const char *path);

    /* The layers of a vector file or a zip of some, as a new GArray of FmLayer. */
    GArray *(*read_layers)(const char *path, GError **error);

    /* Between two systems in WKT; NULL for `to` is WGS 84. What has no place there becomes NaN.
     * `path` is for messages. */
    bool (*reproject)(const char *path, const char *from, const char *to, FmPoint *points,
                      size_t count, GError **error);

    FmGeodesy (*geodesy)(const char *crs);

    /* Each file may get a side file, with .aux.xml after its name. */
    bool (*write_geotiff)(const char *path, const char *confidence_path,
                          const FmClassRaster *raster, GError **error);
    bool (*write_geopackage)(const char *path, const FmPolygonTable *table, GError **error);
} FmGdal;

/* Loads the module, or fails with a message about `path`, the file that needs it. From then on the
 * process can open no network connection. Any thread may call it, as often as it likes. */
const FmGdal *fm_gdal_load(const char *path, GError **error);
