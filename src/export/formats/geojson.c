/* GeoJSON (RFC 7946): one polygon per item, in longitude and latitude, with the columns of CSV. */
#include "export/footprints.h"
#include "export/format_table.h"
#include "export/item_row.h"

#include <math.h>

static void append_polygon(const FmPoint *corners, GString *out)
{
    g_string_append(out, "{\"type\":\"Polygon\",\"coordinates\":[[");
    for (size_t i = 0; i <= FM_CORNERS; i++) {
        FmNumberText text;
        g_string_append(out, i ? ",[" : "[");
        g_string_append(out, fm_number_real(&text, corners[i % FM_CORNERS].x));
        g_string_append_c(out, ',');
        g_string_append(out, fm_number_real(&text, corners[i % FM_CORNERS].y));
        g_string_append_c(out, ']');
    }
    g_string_append(out, "]]}");
}

static void make_row(const void *footprints, const FmExportJob *job, size_t index, FmItemRow *row,
                     GString *out)
{
    const FmPoint *corners = (const FmPoint *)footprints + index * FM_CORNERS;
    g_string_append(out, "{\"type\":\"Feature\",\"properties\":");
    fm_item_row_append_json(row, out);
    g_string_append(out, ",\"geometry\":");
    if (isnan(corners[0].x))
        g_string_append(out, "null");
    else
        append_polygon(corners, out);
    g_string_append(out, index + 1 < job->count ? "},\n" : "}\n");
}

bool fm_geojson_write(const FmExportJob *job, GError **error)
{
    g_autofree FmPoint *footprints = fm_footprints_new(job, NULL, error);
    return footprints &&
           fm_stream_print(job->text, "{\"type\":\"FeatureCollection\",\"features\":[\n", error) &&
           fm_rows_write(job, make_row, footprints, error) &&
           fm_stream_print(job->text, "]}\n", error);
}
