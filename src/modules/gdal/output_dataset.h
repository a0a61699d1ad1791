/* A dataset that is being written, on one thread. */
#pragma once

#include "modules/gdal/module_private.h"

typedef struct {
    const char *path;
    char *local; /* the path for GDALCreate */
    GDALDatasetH dataset;
    char *cause; /* GDAL's first error: the later ones only follow from it */
} FmOutput;

/* Call before the dataset is created. */
void fm_output_begin(FmOutput *output, const char *path);

/* Closes the dataset, and ends the output in any case. Fails unless it was `written` and closes
 * well. An error that is set already is kept. */
bool fm_output_finish(FmOutput *output, bool written, GError **error);
