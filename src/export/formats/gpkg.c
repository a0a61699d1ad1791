/* GeoPackage: polygons in the first scene's system, with a style for QGIS beside it. */
#include "export/item_row.h"
#include "export/overwrite.h"
#include "raster/gdal_module.h"

static bool each_polygon(const FmPolygonTable *table, FmPolygonVisitor *visit, void *data,
                         GError **error)
{
    return fm_polygons_each((FmItemRow *)table->data, table->crs, visit, data, error);
}

/* QGIS takes map.qml as the style of map.gpkg. A style inside the GeoPackage would be a second
 * layer, on which `ogr2ogr -select` fails. It goes by name, not by id, so that a style which was
 * kept from another export misnames nothing. */
static bool write_style(const FmExportJob *job, GError **error)
{
    g_autoptr(GString) style = g_string_new(
        FM_STYLE_MARK "<qgis><renderer-v2 type='categorizedSymbol' attr='class'><categories>\n");
    g_autoptr(GString) symbols = g_string_new("</categories><symbols>\n");
    for (size_t i = 0; i < fm_labels_class_count(job->labels); i++) {
        const FmClass *class = fm_labels_class_at(job->labels, i);
        g_autofree char *name = g_markup_escape_text(class->name, -1);
        g_string_append_printf(style, "<category value='%s' symbol='%d' label='%s'/>\n", name,
                               class->id, name);
        g_string_append_printf(
            symbols,
            "<symbol name='%d' type='fill'><layer class='SimpleFill'><prop k='color' "
            "v='#%06x'/><prop k='outline_style' v='no'/></layer></symbol>\n",
            class->id, class->colour);
    }
    g_string_append_printf(style, "%s</symbols></renderer-v2></qgis>\n", symbols->str);
    g_autofree char *path = fm_job_side_file(job, ".qml");
    FmOutputStream file;
    return g_str_equal(path, job->path) ||
           (fm_stream_open(&file, path, error) &&
            fm_stream_close(file, fm_stream_print(file, style->str, error), error));
}

bool fm_gpkg_write(const FmExportJob *job, GError **error)
{
    g_auto(FmItemRow) row = fm_item_row_make(job);
    const FmPolygonTable table = {
        .name = job->areas           ? "areas"
                : job->square_metres ? "regions"
                                     : "patches",
        .crs = fm_job_first_crs(job),
        .field_count = FM_COLUMNS,
        .names = row.names,
        .types = row.types,
        .each = each_polygon,
        .data = &row,
    };
    const FmGdal *gdal = fm_gdal_load(job->path, error);
    return gdal && gdal->write_geopackage(job->path, &table, error) && write_style(job, error);
}
