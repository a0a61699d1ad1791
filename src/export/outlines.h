/* The outlines of items on the map. */
#pragma once

#include "export/job.h"
#include "gdal/maps.h"

/* FM_CORNERS points for each of the job's items, anticlockwise, in the system `crs` (WKT, or NULL
 * for WGS 84), for the caller to free. A source that names no system keeps its own coordinates. The
 * first point is NaN for an item that has no place in that system. */
FmPoint *fm_outlines_make(const FmJob *job, const char *crs, GError **error);
