/* Polygons as a GeoPackage with one layer, written in one transaction. */
#include "modules/gdal/module_private.h"

#include <math.h>
#include <ogr_api.h>

static OGRLayerH create_layer(GDALDatasetH dataset, const FmPolygonTable *table)
{
    static const OGRFieldType types[] = {
        [FM_FIELD_INTEGER] = OFTInteger, [FM_FIELD_REAL] = OFTReal, [FM_FIELD_TEXT] = OFTString};
    OGRSpatialReferenceH reference = fm_gdal_reference(table->crs);
    OGRLayerH layer = GDALDatasetCreateLayer(dataset, "patches", reference, wkbPolygon, NULL);
    if (reference)
        OSRRelease(reference);
    for (size_t i = 0; layer && i < table->field_count; i++) {
        OGRFieldDefnH field = OGR_Fld_Create(table->names[i], types[table->types[i]]);
        if (OGR_L_CreateField(layer, field, true) != OGRERR_NONE)
            layer = NULL;
        OGR_Fld_Destroy(field);
    }
    return layer;
}

static OGRGeometryH make_polygon(const FmPoint *corners)
{
    if (isnan(corners[0].x))
        return NULL;
    OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
    OGR_G_SetPointCount(ring, FM_CORNERS + 1);
    for (int i = 0; i <= FM_CORNERS; i++)
        OGR_G_SetPoint_2D(ring, i, corners[i % FM_CORNERS].x, corners[i % FM_CORNERS].y);
    OGRGeometryH polygon = OGR_G_CreateGeometry(wkbPolygon);
    OGR_G_AddGeometryDirectly(polygon, ring);
    return polygon;
}

static void fill_feature(OGRFeatureH feature, const FmPolygonTable *table, size_t index)
{
    const char *const *cells = table->fields(table->data, index);
    for (int i = 0; i < (int)table->field_count; i++) {
        g_autofree char *text = cells[i] ? g_utf8_make_valid(cells[i], -1) : NULL;
        if (text)
            OGR_F_SetFieldString(feature, i, text);
        else
            OGR_F_SetFieldNull(feature, i);
    }
    OGR_F_SetFID(feature, OGRNullFID);
    OGR_F_SetGeometryDirectly(feature, make_polygon(table->corners + index * FM_CORNERS));
}

static bool write_features(OGRLayerH layer, const FmPolygonTable *table)
{
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
    bool written = true;
    for (size_t i = 0; written && i < table->count; i++) {
        fill_feature(feature, table, i);
        written = OGR_L_CreateFeature(layer, feature) == OGRERR_NONE;
    }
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
                         write_features(layer, table) &&
                         GDALDatasetCommitTransaction(dataset) == OGRERR_NONE;
    return fm_gdal_output_finish(&output, written, error);
}
