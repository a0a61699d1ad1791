/* GeoJSON (RFC 7946): polygons in longitude and latitude. */
#include "export/format_table.h"
#include "export/polygons.h"

typedef struct {
    const FmExportJob *job;
    GString *text;
    size_t count;
} Features;

static void append_rings(const FmPolygon *polygon, GString *out)
{
    g_string_append(out, "{\"type\":\"Polygon\",\"coordinates\":[[[");
    for (size_t i = 0, ring = 0; ring < polygon->rings; i++) {
        FmNumberText text;
        g_string_append(out, fm_number_real(&text, polygon->points[i].x));
        g_string_append_c(out, ',');
        g_string_append(out, fm_number_real(&text, polygon->points[i].y));
        g_string_append(out, i + 1 < polygon->ring_ends[ring] ? "],["
                             : ++ring < polygon->rings        ? "]],[["
                                                              : "]]]}");
    }
}

static bool write_feature(void *data, const FmPolygon *polygon, GError **error)
{
    Features *features = data;
    GString *out = g_string_assign(features->text, features->count++ ? ",\n" : "\n");
    g_string_append(out, "{\"type\":\"Feature\",\"properties\":");
    fm_cells_append_json(polygon->cells, fm_polygon_columns(features->job), out);
    g_string_append(out, polygon->rings ? ",\"geometry\":" : ",\"geometry\":null");
    if (polygon->rings)
        append_rings(polygon, out);
    g_string_append_c(out, '}');
    return fm_stream_write(features->job->text, out->str, out->len, error);
}

bool fm_geojson_write(const FmExportJob *job, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return fm_stream_print(job->text, "{\"type\":\"FeatureCollection\",\"features\":[", error) &&
           fm_polygons_each(job, NULL, write_feature, &(Features){job, text, 0}, error) &&
           fm_stream_print(job->text, "\n]}\n", error);
}
