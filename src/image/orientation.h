/* How a photograph's stored pixels are turned upright, by its EXIF orientation. */
#pragma once

#include "image/image.h"

/* To find an upright pixel in the stored image: swap x and y, then count from the far side. */
typedef struct {
    bool swap, flip_x, flip_y;
} FmOrientation;

/* `exif` starts at its TIFF header. One that is empty or makes no sense changes nothing. */
FmOrientation fm_orientation_from_exif(const uint8_t *exif, size_t size);

/* Where an upright window is in a stored image of this size; empty unless it lies inside. */
FmRect fm_orientation_window(FmOrientation orientation, FmRect window, uint32_t width,
                             uint32_t height);

/* Replaces a stored image with the upright one. `path` is for messages. */
bool fm_orientation_upright(FmOrientation orientation, FmImage *image, const char *path,
                            GError **error);
