/* A class map as a tiled, compressed GeoTIFF, written a row of tiles at a time. */
#include "modules/gdal/module_private.h"

enum {
    TILE = 256 /* GDAL's default */
};

/* Bytes, unless a class would have the value that means unknown. */
static bool fits_in_bytes(const FmClassRaster *raster)
{
    return raster->class_count <= UINT8_MAX;
}

static void describe_classes(GDALRasterBandH band, const FmClassRaster *raster)
{
    GDALColorTableH table = GDALCreateColorTable(GPI_RGB);
    for (size_t id = 0; id < raster->class_count; id++) {
        const uint32_t rgb = raster->colours[id];
        const GDALColorEntry colour = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb,
                                       UINT8_MAX};
        GDALSetColorEntry(table, (int)id, &colour);
        g_autofree char *key = g_strdup_printf("CLASS_%zu", id);
        GDALSetMetadataItem(band, key, raster->names[id], NULL);
    }
    GDALSetRasterColorTable(band, table);
    GDALDestroyColorTable(table);
    GDALSetRasterNoDataValue(band, fits_in_bytes(raster) ? UINT8_MAX : UINT16_MAX);
    GDALSetDescription(band, FM_CLASS_BAND);
}

/* Sets the error only if the `row` callback fails. */
static bool write_pixels(GDALRasterBandH band, const FmClassRaster *raster, GError **error)
{
    g_autofree uint16_t *strip = g_new(uint16_t, raster->width * TILE);
    for (size_t top = 0; top < raster->height; top += TILE) {
        const size_t height = MIN(TILE, raster->height - top);
        for (size_t y = 0; y < height; y++) {
            const uint16_t *row = raster->row(raster->data, top + y, error);
            if (!row)
                return false;
            memcpy(strip + y * raster->width, row, raster->width * sizeof *row);
        }
        /* GDAL clamps what is unknown to the largest byte. */
        if (GDALRasterIO(band, GF_Write, 0, (int)top, (int)raster->width, (int)height, strip,
                         (int)raster->width, (int)height, GDT_UInt16, 0, 0) != CE_None ||
            GDALFlushRasterCache(band) != CE_None)
            return false;
    }
    return true;
}

static bool fill_dataset(GDALDatasetH dataset, const FmClassRaster *raster, GError **error)
{
    FmGeo geo = *raster->geo;
    GDALSetGeoTransform(dataset, geo.transform);
    GDALSetProjection(dataset, geo.crs);
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    describe_classes(band, raster);
    return write_pixels(band, raster, error);
}

bool fm_gdal_write_geotiff(const char *path, const FmClassRaster *raster, GError **error)
{
    static const char *const options[] = {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1",
                                          "BIGTIFF=IF_SAFER", NULL};
    FmGdalOutput output;
    fm_gdal_output_begin(&output, path);
    output.dataset = GDALCreate(GDALGetDriverByName("GTiff"), output.local, (int)raster->width,
                                (int)raster->height, 1,
                                fits_in_bytes(raster) ? GDT_Byte : GDT_UInt16, (char **)options);
    return fm_gdal_output_finish(
        &output, output.dataset && fill_dataset(output.dataset, raster, error), error);
}
