/* A raster that is in memory whole. */
#include "image/image.h"
#include "raster/raster.h"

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
