/* The band in a file's name: LC08_..._B4.TIF, T31TCJ_..._B8A_20m.jp2, scene_band2.tif, red.tif. */
#pragma once

#include "raster/raster.h"

typedef struct {
    size_t start, end; /* where it stands in the path, with a resolution that follows it */
    unsigned order;    /* rises with the band's number, or its wavelength */
    char label[sizeof "rededge3"]; /* "B4", "B8A", "red" */
} FmBandName;

/* Finds the last band in the name of the file at `path`. */
bool fm_band_name_find(const char *path, FmBandName *name);

/* The name of the Landsat or Sentinel-2 product that a file's name starts with, or NULL. */
char *fm_band_name_product(const char *path);

/* The labels of the red, green and blue bands of the sensor that a path names, or NULL. */
const char *const *fm_band_name_colours(const char *path);
