#include "raster/class_mask.h"

#include "base/limits.h"
#include "raster/raster.h"

static uint32_t class_at(const FmImage *image, size_t pixel)
{
    if (image->valid && !image->valid[pixel])
        return FM_MASK_NODATA;
    if (image->bands == FM_COLOURS) {
        const uint8_t *colour = (const uint8_t *)image->data + pixel * FM_COLOURS;
        return fm_colour_pack(colour[0], colour[1], colour[2]);
    }
    float value;
    fm_image_floats(image, pixel, 1, 1, &value);
    return value >= 0 && value < (float)INT32_MAX ? (uint32_t)value : FM_MASK_NODATA;
}

bool fm_class_mask_read(const char *path, FmClassMask *mask, GError **error)
{
    g_autoptr(FmRaster) raster =
        fm_raster_open(&(FmOpening){path, FM_ARRAY_IMAGE, FM_NEED_CLASSES}, error);
    if (!raster)
        return false;
    const bool coloured = raster->bands == FM_COLOURS && raster->sample == FM_SAMPLE_U8;
    if (raster->rows || (raster->bands != 1 && !coloured))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: not a class mask, which has one band or 8-bit colours", path);

    if ((size_t)raster->width * raster->height > FM_MAX_DECODED_PIXELS)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "%s: %u x %u pixels is past the limit of %d megapixels for a class mask; "
                       "cut it and its scene into tiles",
                       path, raster->width, raster->height, FM_MAX_DECODED_PIXELS / 1000000);

    g_auto(FmImage) image = {0};
    if (!fm_raster_read(raster, 0, (FmRect){0, 0, raster->width, raster->height}, &image, error))
        return false;
    const size_t pixels = image.width * image.height;
    *mask = (FmClassMask){image.width, image.height, coloured, g_new(uint32_t, pixels),
                          g_steal_pointer(&raster->palette)};
    for (size_t i = 0; i < pixels; i++)
        mask->values[i] = class_at(&image, i);
    return true;
}

void fm_class_mask_clear(FmClassMask *mask)
{
    g_free(mask->values);
    g_free(mask->palette);
    *mask = (FmClassMask){0};
}
