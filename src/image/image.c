#include "image/image.h"

#include "base/limits.h"
#include "base/parallel.h"

size_t fm_sample_size(FmSample sample)
{
    return sample == FM_SAMPLE_U8 ? 1 : sample == FM_SAMPLE_F32 ? sizeof(float) : sizeof(uint16_t);
}

void fm_image_clear(FmImage *image)
{
    g_free(image->data);
    g_free(image->valid);
    *image = (FmImage){0};
}

bool fm_image_allocate(FmImage *image, const char *path, GError **error)
{
    image->data = g_try_malloc_n(image->width * image->height, fm_image_pixel_size(image));
    return image->data ||
           fm_fail(error, FM_ERROR_LIMIT, "%s: there is not enough memory for %zu x %zu pixels",
                   path, image->width, image->height);
}

bool fm_image_check_sides(size_t width, size_t height, const char *path, GError **error)
{
    return MAX(width, height) <= FM_MAX_SIDE ||
           fm_fail(error, FM_ERROR_LIMIT,
                   "%s: %zu x %zu pixels is past the limit of %d per side; cut it into tiles", path,
                   width, height, FM_MAX_SIDE);
}

bool fm_image_check_decodable(const FmImage *image, const char *path, GError **error)
{
    if (!fm_image_check_sides(image->width, image->height, path, error))
        return false;
    if (image->width * image->height > FM_MAX_DECODED_PIXELS)
        return fm_fail(error, FM_ERROR_LIMIT,
                       "%s: %zu x %zu pixels is past the limit of %d megapixels for PNG and JPEG; "
                       "convert it to TIFF, which is read by window",
                       path, image->width, image->height, FM_MAX_DECODED_PIXELS / 1000000);
    return true;
}

uint8_t *fm_image_validity(FmImage *image)
{
    const size_t pixels = image->width * image->height;
    if (!image->valid)
        image->valid = memset(g_malloc(pixels), 1, pixels);
    return image->valid;
}

void fm_image_crop(const FmImage *image, FmRect window, FmImage *copy)
{
    const size_t width = window.width, height = window.height;
    const size_t line = width * fm_image_pixel_size(image);
    *copy = (FmImage){width, height, image->bands, image->sample, g_malloc_n(height, line), NULL};
    for (size_t y = 0; y < height; y++)
        memcpy(fm_image_pixel(copy, 0, y), fm_image_pixel(image, window.x, window.y + y), line);

    if (fm_image_count_valid(image, window) == width * height)
        return;
    copy->valid = g_malloc_n(height, width);
    for (size_t y = 0; y < height; y++)
        memcpy(copy->valid + y * width, image->valid + (window.y + y) * image->width + window.x,
               width);
}

size_t fm_image_count_valid(const FmImage *image, FmRect window)
{
    if (!image->valid)
        return (size_t)window.width * window.height;
    size_t count = 0;
    for (size_t y = 0; y < window.height; y++) {
        const uint8_t *valid = image->valid + (window.y + y) * image->width + window.x;
        uint32_t in_line = 0;
        for (size_t x = 0; x < window.width; x++)
            in_line += valid[x] != 0;
        count += in_line;
    }
    return count;
}

static inline void convert(const FmImage *image, size_t first, size_t step, size_t count,
                           float *restrict out)
{
    switch (image->sample) {
    case FM_SAMPLE_U8:
        for (size_t i = 0; i < count; i++)
            out[i] = ((const uint8_t *)image->data)[first + i * step];
        break;
    case FM_SAMPLE_U16:
        for (size_t i = 0; i < count; i++)
            out[i] = ((const uint16_t *)image->data)[first + i * step];
        break;
    case FM_SAMPLE_I16:
        for (size_t i = 0; i < count; i++)
            out[i] = ((const int16_t *)image->data)[first + i * step];
        break;
    case FM_SAMPLE_F32:
        for (size_t i = 0; i < count; i++)
            out[i] = ((const float *)image->data)[first + i * step];
        break;
    }
}

FM_VECTORIZED static void convert_run(const FmImage *image, size_t first, size_t count, float *out)
{
    convert(image, first, 1, count, out);
}

void fm_image_floats(const FmImage *image, size_t first, size_t step, size_t count, float *out)
{
    if (step == 1)
        convert_run(image, first, count, out);
    else
        convert(image, first, step, count, out);
}
