/* GeoJSON (RFC 7946): a polygon an item, in longitude and latitude, with the columns of CSV. */
#include "export/formats.h"
#include "export/outlines.h"
#include "export/rows.h"

#include <math.h>

static void append_polygon(const FmPoint *corners, GString *out)
{
    g_string_append(out, "{\"type\":\"Polygon\",\"coordinates\":[[");
    for (size_t i = 0; i <= FM_CORNERS; i++) {
        FmDecimal text;
        g_string_append(out, i ? ",[" : "[");
        g_string_append(out, fm_decimal_real(&text, corners[i % FM_CORNERS].x));
        g_string_append_c(out, ',');
        g_string_append(out, fm_decimal_real(&text, corners[i % FM_CORNERS].y));
        g_string_append_c(out, ']');
    }
    g_string_append(out, "]]}");
}

static void make_row(const void *outlines, const FmJob *job, size_t index, FmRecord *record,
                     GString *out)
{
    const FmPoint *corners = (const FmPoint *)outlines + index * FM_CORNERS;
    g_string_append(out, "{\"type\":\"Feature\",\"properties\":");
    fm_record_append_json(record, out);
    g_string_append(out, ",\"geometry\":");
    if (isnan(corners[0].x))
        g_string_append(out, "null");
    else
        append_polygon(corners, out);
    g_string_append(out, index + 1 < job->count ? "},\n" : "}\n");
}

bool fm_geojson_write(const FmJob *job, GError **error)
{
    g_autofree FmPoint *outlines = fm_outlines_make(job, NULL, error);
    return outlines &&
           fm_sink_print(job->text, "{\"type\":\"FeatureCollection\",\"features\":[\n", error) &&
           fm_rows_write(job, make_row, outlines, error) && fm_sink_print(job->text, "]}\n", error);
}
