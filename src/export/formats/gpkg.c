/* GeoPackage: one polygon per item, in the first scene's system, with the columns of CSV. */
#include "export/footprints.h"
#include "export/format_table.h"
#include "export/item_row.h"
#include "raster/gdal_module.h"

typedef struct {
    const FmExportJob *job;
    FmItemRow *row;
} Cursor;

static const char *const *fields_at(void *data, size_t index)
{
    const Cursor *cursor = data;
    fm_item_row_fill(cursor->row, cursor->job, cursor->job->ids[index]);
    fm_reporter_progress(cursor->job->reporter, "writing", index + 1, cursor->job->count);
    return cursor->row->cells;
}

static const char *first_crs(const FmPool *pool)
{
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmGeo *geo = fm_pool_source(pool, s)->geo;
        if (geo && *geo->crs)
            return geo->crs;
    }
    return "";
}

bool fm_gpkg_write(const FmExportJob *job, GError **error)
{
    const char *crs = first_crs(job->pool);
    const FmGdal *gdal = fm_gdal_load(job->path, error);
    g_autofree FmPoint *footprints = gdal ? fm_footprints_new(job, crs, error) : NULL;
    if (!footprints)
        return false;

    const char *names[FM_COLUMNS];
    FmFieldType types[FM_COLUMNS];
    for (FmExportColumn column = 0; column < FM_COLUMNS; column++) {
        names[column] = fm_export_column_name(column);
        types[column] = fm_export_column_type(column);
    }
    g_auto(FmItemRow) row = {0};
    Cursor cursor = {job, &row};
    const FmPolygonTable table = {
        .crs = crs,
        .field_count = fm_export_column_count(job),
        .names = names,
        .types = types,
        .count = job->count,
        .corners = footprints,
        .fields = fields_at,
        .data = &cursor,
    };
    return gdal->write_geopackage(job->path, &table, error);
}
