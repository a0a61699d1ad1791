/* GDAL takes 90 ms to start and may not be installed, so all that needs it is in a shared module,
 * which is loaded on first use. The program and the module meet in this table alone. */
#pragma once

#include "pool/raster.h"

typedef struct {
    /* Any local raster that GDAL can read. */
    FmRaster *(*open_raster)(const FmOpening *opening, GError **error);

    /* The polygons of a vector file, or a georeferenced raster, drawn on the grid of `scene`: not
     * zero in the area that they mark. `scene` must outlive the result. */
    FmRaster *(*open_area)(const char *path, const FmSource *scene, GError **error);
} FmGdal;

/* Loads the module, or fails with a message about `path`, the file that needs it. From then on the
 * process can open no network connection. Any thread may call it, as often as it likes. */
const FmGdal *fm_gdal_load(const char *path, GError **error);

/* The module's one exported function. */
typedef const FmGdal *FmGdalEntry(void);
