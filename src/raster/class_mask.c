#include "raster/class_mask.h"

#include "base/file.h"
#include "base/limits.h"
#include "raster/array.h"
#include "raster/raster.h"

#include <math.h>

bool fm_label_array_is_named(const char *path)
{
    return fm_path_ends_in(path, ".npy .npy.gz .idx .idx.gz ubyte ubyte.gz");
}

/* NULL if it is not a label. */
static char *label_at(const FmArray *array, size_t offset)
{
    if (array->kind != FM_NUMBER_TEXT) {
        const double number = fm_array_number(array, offset);
        return isfinite(number) && number == floor(number) ? g_strdup_printf("%.0f", number + 0.0)
                                                           : NULL;
    }
    const size_t length = array->size / sizeof(gunichar);
    g_autofree gunichar *text = g_memdup2(array->data + offset, array->size);
    for (size_t i = 0; i < length; i++) {
        text[i] = array->big_endian ? GUINT32_FROM_BE(text[i]) : text[i];
        if (!g_unichar_validate(text[i]))
            return NULL;
    }
    return g_ucs4_to_utf8(text, (glong)length, NULL, NULL, NULL);
}

GPtrArray *fm_label_array_read(const char *path, GError **error)
{
    g_auto(FmArray) array = {0};
    if (!fm_array_read(path, &array, error))
        return NULL;
    if (array.rank != 1 && (array.rank != 2 || array.shape[1] != 1)) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "%s: not an array of labels, which has one value per item", path);
        return NULL;
    }
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < array.shape[0]; row++) {
        char *label = label_at(&array, row * array.steps[0]);
        if (!label) {
            g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                        "%s: row %zu is neither a whole number nor a name", path, row);
            return NULL;
        }
        g_ptr_array_add(labels, label);
    }
    return g_steal_pointer(&labels);
}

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
