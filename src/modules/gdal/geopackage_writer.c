/* Polygons as a GeoPackage with one layer, written in one transaction. */
#include "modules/gdal/module_private.h"

#include <ogr_api.h>

typedef struct {
    const FmPolygonTable *table;
    OGRLayerH handle;
} Layer;

static OGRLayerH create_layer(GDALDatasetH dataset, const FmPolygonTable *table)
{
    static const OGRFieldType types[] = {[FM_FIELD_INTEGER] = OFTInteger,
                                         [FM_FIELD_LARGE_INTEGER] = OFTInteger64,
                                         [FM_FIELD_REAL] = OFTReal,
                                         [FM_FIELD_TEXT] = OFTString};
    OGRSpatialReferenceH reference = fm_gdal_reference(table->crs);
    OGRLayerH layer = GDALDatasetCreateLayer(dataset, table->name, reference, wkbPolygon, NULL);
    if (reference)
        OSRRelease(reference);
    for (size_t i = 0; layer && i < table->field_count; i++) {
        if (!table->names[i])
            continue;
        OGRFieldDefnH field = OGR_Fld_Create(table->names[i], types[table->types[i]]);
        if (OGR_L_CreateField(layer, field, true) != OGRERR_NONE)
            layer = NULL;
        OGR_Fld_Destroy(field);
    }
    return layer;
}

static OGRGeometryH make_geometry(const FmPolygon *polygon)
{
    OGRGeometryH geometry = polygon->rings ? OGR_G_CreateGeometry(wkbPolygon) : NULL;
    for (size_t i = 0, first = 0; i < polygon->rings; first = polygon->ring_ends[i++]) {
        OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
        const FmPoint *points = polygon->points + first;
        OGR_G_SetPoints(ring, (int)(polygon->ring_ends[i] - first), &points->x, sizeof *points,
                        &points->y, sizeof *points, NULL, 0);
        OGR_G_AddGeometryDirectly(geometry, ring);
    }
    return geometry;
}

/* Leaves the message to fm_gdal_output_finish. */
static bool write_feature(void *data, const FmPolygon *polygon, G_GNUC_UNUSED GError **error)
{
    const Layer *layer = data;
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer->handle));
    int field = 0;
    for (size_t i = 0; i < layer->table->field_count; i++) {
        if (!layer->table->names[i])
            continue;
        g_autofree char *text = polygon->cells[i] ? g_utf8_make_valid(polygon->cells[i], -1) : NULL;
        if (text)
            OGR_F_SetFieldString(feature, field++, text);
        else
            OGR_F_SetFieldNull(feature, field++);
    }
    OGR_F_SetGeometryDirectly(feature, make_geometry(polygon));
    const bool written = OGR_L_CreateFeature(layer->handle, feature) == OGRERR_NONE;
    OGR_F_Destroy(feature);
    return written;
}

bool fm_gdal_write_geopackage(const char *path, const FmPolygonTable *table, GError **error)
{
    FmGdalOutput output;
    fm_gdal_output_begin(&output, path);
    GDALDatasetH dataset = output.dataset =
        GDALCreate(GDALGetDriverByName("GPKG"), output.local, 0, 0, 0, GDT_Unknown, NULL);
    OGRLayerH layer = dataset ? create_layer(dataset, table) : NULL;
    const bool written = layer && GDALDatasetStartTransaction(dataset, false) == OGRERR_NONE &&
                         table->each(table, write_feature, &(Layer){table, layer}, error) &&
                         GDALDatasetCommitTransaction(dataset) == OGRERR_NONE;
    return fm_gdal_output_finish(&output, written, error);
}
