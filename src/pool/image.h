/* Work on an FmImage's own values. */
#pragma once

#include "pool/pixels.h"

/* Allocates `data` for the size that `image` states. Fails, naming `path`, if memory is short. */
bool fm_image_allocate(FmImage *image, const char *path, GError **error);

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

static inline FmRect fm_image_rect(const FmImage *image)
{
    return (FmRect){0, 0, (uint32_t)image->width, (uint32_t)image->height};
}

static inline uint32_t fm_colour_pack(uint8_t red, uint8_t green, uint8_t blue)
{
    return (uint32_t)red << 16 | (uint32_t)green << 8 | blue;
}
