/* GeoPackage: polygons in the first scene's system. */
#include "export/format_table.h"
#include "export/polygons.h"
#include "pool/item_geometry.h"
#include "raster/gdal_module.h"

static const char *first_crs(const FmPool *pool)
{
    for (size_t s = 0; s < fm_pool_source_count(pool); s++) {
        const FmGeo *geo = fm_pool_source(pool, s)->geo;
        if (geo && *geo->crs)
            return geo->crs;
    }
    return "";
}

static bool each_polygon(const FmPolygonTable *table, FmPolygonVisitor *visit, void *data,
                         GError **error)
{
    return fm_polygons_each(table->data, table->crs, visit, data, error);
}

bool fm_gpkg_write(const FmExportJob *job, GError **error)
{
    const char *names[FM_COLUMNS];
    FmFieldType types[FM_COLUMNS];
    for (FmExportColumn column = 0; column < FM_COLUMNS; column++) {
        names[column] =
            fm_polygon_columns(job) >> column & 1 ? fm_export_column_name(column) : NULL;
        types[column] = fm_export_column_type(column);
    }
    const FmPolygonTable table = {
        .name = job->areas                       ? "areas"
                : fm_pool_region_size(job->pool) ? "regions"
                                                 : "patches",
        .crs = first_crs(job->pool),
        .field_count = FM_COLUMNS,
        .names = names,
        .types = types,
        .each = each_polygon,
        .data = job,
    };
    const FmGdal *gdal = fm_gdal_load(job->path, error);
    return gdal && gdal->write_geopackage(job->path, &table, error);
}
