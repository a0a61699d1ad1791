/* Vector files, read into plain arrays. */
#include "modules/gdal/module_private.h"

#include <cpl_conv.h>
#include <ogr_api.h>

enum {
    CHUNK_BYTES = 1 << 16
};

static void clear_layer(void *data)
{
    FmLayer *layer = data;
    g_free(layer->crs);
    g_ptr_array_unref(layer->headings);
    g_ptr_array_unref(layer->cells);
    g_string_chunk_free(layer->text);
    g_array_unref(layer->shapes);
    g_array_unref(layer->points);
}

static void add_point(FmLayer *layer, OGRGeometryH geometry, int index)
{
    const FmPoint point = {OGR_G_GetX(geometry, index), OGR_G_GetY(geometry, index)};
    g_array_append_val(layer->points, point);
}

static void add_rings(FmLayer *layer, OGRGeometryH polygon)
{
    OGR_G_CloseRings(polygon);
    for (int r = 0; r < OGR_G_GetGeometryCount(polygon); r++) {
        OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, r);
        for (int i = 0; i < OGR_G_GetPointCount(ring); i++)
            add_point(layer, ring, i);
        add_point(layer, OGR_G_GetGeometryRef(polygon, 0), 0);
    }
}

static void add_geometry(FmLayer *layer, OGRGeometryH geometry)
{
    if (!geometry || OGR_G_IsEmpty(geometry))
        return;
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    FmShape shape = {.feature = layer->features, .first = layer->points->len};
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
            add_geometry(layer, OGR_G_GetGeometryRef(geometry, i));
    } else if (type == wkbPoint || type == wkbPolygon) {
        if (type == wkbPoint)
            add_point(layer, geometry, 0);
        else
            add_rings(layer, geometry);
        shape.end = layer->points->len;
        g_array_append_val(layer->shapes, shape);
    } else if (!layer->line) {
        layer->line = layer->features + 1;
    }
}

static void add_feature(FmLayer *layer, OGRFeatureH feature)
{
    for (int i = 0; i < (int)layer->headings->len; i++)
        g_ptr_array_add(layer->cells,
                        g_string_chunk_insert(layer->text, OGR_F_GetFieldAsString(feature, i)));
    add_geometry(layer, OGR_F_GetGeometryRef(feature));
    layer->features++;
}

static char *crs_of(OGRLayerH source)
{
    OGRSpatialReferenceH reference = OGR_L_GetSpatialRef(source);
    /* A GeoPackage says "no coordinate system" with one of these names. */
    if (!reference || g_str_has_prefix(OSRGetName(reference), "Undefined "))
        return g_strdup("");
    char *wkt = NULL;
    OSRExportToWktEx(reference, &wkt, (const char *[]){"FORMAT=WKT2", NULL});
    char *copy = g_strdup(wkt ? wkt : "");
    CPLFree(wkt);
    return copy;
}

static FmLayer read_layer(OGRLayerH source)
{
    FmLayer layer = {
        .crs = crs_of(source),
        .headings = g_ptr_array_new_with_free_func(g_free),
        .cells = g_ptr_array_new(),
        .text = g_string_chunk_new(CHUNK_BYTES),
        .shapes = g_array_new(false, false, sizeof(FmShape)),
        .points = g_array_new(false, false, sizeof(FmPoint)),
    };
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(source);
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++)
        g_ptr_array_add(layer.headings,
                        g_strdup(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i))));
    CPLErrorReset();
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(source)); OGR_F_Destroy(feature))
        add_feature(&layer, feature);
    return layer;
}

GArray *fm_gdal_read_layers(const char *path, GError **error)
{
    CPLSetConfigOption("OGR_GEOJSON_DATE_AS_STRING", "YES");
    OGRSetNonLinearGeometriesEnabledFlag(false); /* curves come as straight pieces */
    GDALDatasetH dataset = fm_gdal_open(path, GDAL_OF_VECTOR, error);
    if (!dataset)
        return NULL;
    g_autoptr(GArray) layers = g_array_new(false, false, sizeof(FmLayer));
    g_array_set_clear_func(layers, clear_layer);
    bool whole = true;
    for (int i = 0; whole && i < GDALDatasetGetLayerCount(dataset); i++) {
        const FmLayer layer = read_layer(GDALDatasetGetLayer(dataset, i));
        g_array_append_val(layers, layer);
        whole = CPLGetLastErrorType() < CE_Failure || fm_gdal_fail(error, path, "it is damaged");
    }
    GDALClose(dataset);
    return whole ? g_steal_pointer(&layers) : NULL;
}
