#include "raster/raster.h"

void fm_raster_free(FmRaster *raster)
{
    if (!raster)
        return;
    raster->close(raster);
    fm_geo_free(raster->geo);
    g_free(raster->descriptions);
    g_free(raster->palette);
    g_strfreev(raster->companions);
    g_strfreev(raster->members);
    g_free(raster);
}

bool fm_raster_read(FmRaster *raster, uint32_t row, FmRect window, FmImage *image, GError **error)
{
    if (!raster->read(raster, row, window, image, error))
        return false;
    if (raster->has_nodata)
        fm_nodata_mark_value(image, raster->nodata);
    return true;
}

/* A raster whose pixels are all in memory. */
typedef struct {
    FmRaster raster;
    FmImage image;
} Decoded;

static bool read_decoded(FmRaster *raster, G_GNUC_UNUSED uint32_t row, FmRect window,
                         FmImage *image, G_GNUC_UNUSED GError **error)
{
    fm_image_crop(&((Decoded *)raster)->image, window, image);
    return true;
}

static void close_decoded(FmRaster *raster)
{
    fm_image_clear(&((Decoded *)raster)->image);
}

FmRaster *fm_raster_from_image(FmImage *image)
{
    Decoded *decoded = g_new(Decoded, 1);
    decoded->raster = (FmRaster){
        .width = (uint32_t)image->width,
        .height = (uint32_t)image->height,
        .bands = (uint32_t)image->bands,
        .sample = image->sample,
        .memory = image->width * image->height * (fm_image_pixel_size(image) + !!image->valid),
        .read = read_decoded,
        .close = close_decoded,
    };
    decoded->image = *image;
    *image = (FmImage){0};
    return &decoded->raster;
}
