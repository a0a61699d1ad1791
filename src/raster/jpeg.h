/* JPEG: partial decoding, and encoding. fm_jpeg_open reads a whole file. */
#pragma once

#include "image/image.h"

/* Decodes just a window of the upright image, which costs a fraction of the whole. False if the
 * bytes are not a valid baseline JPEG, or the window does not lie inside it. */
bool fm_jpeg_read_part(GBytes *bytes, FmRect window, FmImage *image);

/* Compresses red, green and blue bytes. Neither side is longer than 65,500. */
GBytes *fm_jpeg_encode(uint8_t *colours, size_t width, size_t height);
