#include "image/orientation.h"

#include <libexif/exif-data.h>

/* By EXIF orientation. */
static const FmOrientation orientations[] = {
    [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
    [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
    [8] = {true, true, false},
};

enum {
    TRANSPOSE_BLOCK = 64, /* keeps both sides of a transposition in the cache */
    MAX_EXIF = 0xfff0,
};

FmOrientation fm_orientation_from_exif(const uint8_t *exif, size_t size)
{
    if (size == 0)
        return orientations[0];
    g_autoptr(GByteArray) block = g_byte_array_new();
    g_byte_array_append(block, (const uint8_t *)"Exif\0", sizeof "Exif\0");
    g_byte_array_append(block, exif, (guint)MIN(size, MAX_EXIF));
    ExifData *data = exif_data_new_from_data(block->data, block->len);
    if (!data)
        return orientations[0];

    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    size_t tag = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        tag = exif_get_short(entry->data, exif_data_get_byte_order(data));
    exif_data_unref(data);
    return orientations[tag < G_N_ELEMENTS(orientations) ? tag : 0];
}

FmRect fm_orientation_window(FmOrientation orientation, FmRect window, uint32_t width,
                             uint32_t height)
{
    FmRect rect =
        orientation.swap ? (FmRect){window.y, window.x, window.height, window.width} : window;
    if (rect.x + rect.width > width || rect.y + rect.height > height)
        return (FmRect){0};
    rect.x = orientation.flip_x ? width - rect.x - rect.width : rect.x;
    rect.y = orientation.flip_y ? height - rect.y - rect.height : rect.y;
    return rect;
}

static inline void reorient_pixels(const uint8_t *from, const FmImage *upright,
                                   FmOrientation orientation, size_t size, uint8_t *to)
{
    const size_t width = orientation.swap ? upright->height : upright->width;
    const size_t height = orientation.swap ? upright->width : upright->height;
    for (size_t left = 0; left < upright->width; left += TRANSPOSE_BLOCK)
        for (size_t y = 0; y < upright->height; y++)
            for (size_t x = left; x < MIN(left + TRANSPOSE_BLOCK, upright->width); x++) {
                const size_t u = orientation.swap ? y : x, v = orientation.swap ? x : y;
                const size_t stored = (orientation.flip_y ? height - 1 - v : v) * width +
                                      (orientation.flip_x ? width - 1 - u : u);
                memcpy(to + (y * upright->width + x) * size, from + stored * size, size);
            }
}

bool fm_orientation_upright(FmOrientation orientation, FmImage *image, const char *path,
                            GError **error)
{
    if (!orientation.swap && !orientation.flip_x && !orientation.flip_y)
        return true;
    FmImage upright = {.width = orientation.swap ? image->height : image->width,
                       .height = orientation.swap ? image->width : image->height,
                       .bands = image->bands,
                       .sample = image->sample};
    if (!fm_image_allocate(&upright, path, error))
        return false;
    const size_t size = fm_image_pixel_size(image);
    if (size == FM_COLOURS) /* photographs: a constant size makes the copy two moves */
        reorient_pixels(image->data, &upright, orientation, FM_COLOURS, upright.data);
    else
        reorient_pixels(image->data, &upright, orientation, size, upright.data);
    if (image->valid)
        reorient_pixels(image->valid, &upright, orientation, 1, fm_image_validity(&upright));
    fm_image_clear(image);
    *image = upright;
    return true;
}
