/* A raster that is in memory whole, and upright. */
#include "pool/image.h"
#include "pool/raster.h"

#include <libexif/exif-data.h>

typedef struct {
    FmRaster raster;
    FmImage image;
} Decoded;

/* How to find an upright pixel in the stored image: swap x and y, then count from the far side. */
typedef struct {
    bool swap, flip_x, flip_y;
} Turn;

/* By EXIF orientation. */
static const Turn turns[] = {
    [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
    [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
    [8] = {true, true, false},
};

enum {
    TURN_BLOCK = 64, /* keeps both sides of a transposition in the cache */
    MAX_EXIF = 0xfff0,
};

static Turn exif_turn(const uint8_t *exif, size_t size)
{
    if (size == 0)
        return turns[0];
    g_autoptr(GByteArray) block = g_byte_array_new();
    g_byte_array_append(block, (const uint8_t *)"Exif\0", sizeof "Exif\0");
    g_byte_array_append(block, exif, (guint)MIN(size, MAX_EXIF));
    ExifData *data = exif_data_new_from_data(block->data, block->len);
    if (!data)
        return turns[0];

    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    size_t orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(data));
    exif_data_unref(data);
    return turns[orientation < G_N_ELEMENTS(turns) ? orientation : 0];
}

static inline void turn_pixels(const uint8_t *from, const FmImage *upright, Turn turn, size_t size,
                               uint8_t *to)
{
    const size_t width = turn.swap ? upright->height : upright->width;
    const size_t height = turn.swap ? upright->width : upright->height;
    for (size_t left = 0; left < upright->width; left += TURN_BLOCK)
        for (size_t y = 0; y < upright->height; y++)
            for (size_t x = left; x < MIN(left + TURN_BLOCK, upright->width); x++) {
                const size_t u = turn.swap ? y : x, v = turn.swap ? x : y;
                const size_t stored =
                    (turn.flip_y ? height - 1 - v : v) * width + (turn.flip_x ? width - 1 - u : u);
                memcpy(to + (y * upright->width + x) * size, from + stored * size, size);
            }
}

static bool turn_upright(FmImage *image, Turn turn, const char *path, GError **error)
{
    FmImage upright = {.width = turn.swap ? image->height : image->width,
                       .height = turn.swap ? image->width : image->height,
                       .bands = image->bands,
                       .sample = image->sample};
    if (!fm_image_allocate(&upright, path, error))
        return false;
    const size_t size = fm_image_pixel_size(image);
    if (size == FM_COLOURS) /* photographs: a constant size makes the copy two moves */
        turn_pixels(image->data, &upright, turn, FM_COLOURS, upright.data);
    else
        turn_pixels(image->data, &upright, turn, size, upright.data);
    if (image->valid)
        turn_pixels(image->valid, &upright, turn, 1, fm_image_validity(&upright));
    fm_image_clear(image);
    *image = upright;
    return true;
}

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

FmRaster *fm_raster_from_image(FmImage *image, const uint8_t *exif, size_t exif_size,
                               const char *path, GError **error)
{
    const Turn turn = exif_turn(exif, exif_size);
    if ((turn.swap || turn.flip_x || turn.flip_y) && !turn_upright(image, turn, path, error))
        return NULL;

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
