/* The polygons of a vector export: one per item, or one per connected area of a class. */
#pragma once

#include "export/item_row.h"

/* The columns that the job's polygons have. */
FmColumnSet fm_polygon_columns(const FmExportJob *job);

/* Visits them in the system `crs`: WKT, or NULL for WGS 84. A source that names no system keeps its
 * own coordinates. */
bool fm_polygons_each(const FmExportJob *job, const char *crs, FmPolygonVisitor *visit, void *data,
                      GError **error);
