/* The footprints of items on the map. */
#pragma once

#include "export/export_job.h"
#include "raster/gdal_types.h"

/* FM_CORNERS points for each of the job's items, anticlockwise, in the system `crs` (WKT, or NULL
 * for WGS 84), for the caller to free. A source that names no system keeps its own coordinates. The
 * first point is NaN for an item that has no place in that system. */
FmPoint *fm_footprints_new(const FmExportJob *job, const char *crs, GError **error);
