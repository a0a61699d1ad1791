/* Work on an FmImage's own values. */
#pragma once

#include "pool/pixels.h"

/* Allocates `data` for the size that `image` states. Fails, naming `path`, if memory is short. */
bool fm_image_allocate(FmImage *image, const char *path, GError **error);

bool fm_image_check_sides(size_t width, size_t height, const char *path, GError **error);

/* Fails if the size that `image` states is too large to be decoded whole. */
bool fm_image_check_decodable(const FmImage *image, const char *path, GError **error);

/* `valid`, which is made, all ones, if there was none. */
uint8_t *fm_image_validity(FmImage *image);

/* A copy of a window. Its `valid` is NULL if the window has no fill. */
void fm_image_crop(const FmImage *image, FmRect window, FmImage *copy);

/* The pixels of a window that are not fill. */
size_t fm_image_count_valid(const FmImage *image, FmRect window);

/* Converts `count` values to float, from the `first` on and `step` apart. */
void fm_image_floats(const FmImage *image, size_t first, size_t step, size_t count, float *out);

static inline size_t fm_image_pixel_size(const FmImage *image)
{
    return image->bands * fm_sample_size(image->sample);
}

static inline uint8_t *fm_image_pixel(const FmImage *image, size_t x, size_t y)
{
    return (uint8_t *)image->data + (y * image->width + x) * fm_image_pixel_size(image);
}

/* What two rectangles have in common; all zeros if that is nothing. */
static inline FmRect fm_rect_common(FmRect a, FmRect b)
{
    const uint32_t left = MAX(a.x, b.x), right = MIN(a.x + a.width, b.x + b.width);
    const uint32_t top = MAX(a.y, b.y), bottom = MIN(a.y + a.height, b.y + b.height);
    return left < right && top < bottom ? (FmRect){left, top, right - left, bottom - top}
                                        : (FmRect){0};
}

/* The least rectangle around two, of which the first may be empty. */
static inline FmRect fm_rect_around(FmRect a, FmRect b)
{
    const uint32_t left = MIN(a.x, b.x), right = MAX(a.x + a.width, b.x + b.width);
    const uint32_t top = MIN(a.y, b.y), bottom = MAX(a.y + a.height, b.y + b.height);
    return a.width > 0 ? (FmRect){left, top, right - left, bottom - top} : b;
}

/* A rectangle as it lies in the image of `window`. */
static inline FmRect fm_rect_within(FmRect rect, FmRect window)
{
    return (FmRect){rect.x - window.x, rect.y - window.y, rect.width, rect.height};
}

static inline uint32_t fm_colour_pack(uint8_t red, uint8_t green, uint8_t blue)
{
    return (uint32_t)red << 16 | (uint32_t)green << 8 | blue;
}
