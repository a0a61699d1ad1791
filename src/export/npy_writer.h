/* The start of a NumPy file. The values follow it, in C order. */
#pragma once

#include "base/output_stream.h"
#include "image/image.h"

enum {
    FM_NPY_HEADER_BYTES =
        128 /* a multiple of 64, as the format asks, with room for any shape here */
};

/* `type` is as NumPy writes it: "<i4". `shape` is the sizes, each followed by a comma. */
bool fm_npy_write_header(FmOutputStream file, const char *type, const char *shape, GError **error);

/* For `count` images of a shape, or one without that axis if `count` is 0. One band has no axis. */
bool fm_npy_write_image_header(FmOutputStream file, const FmImage *shape, size_t count,
                               GError **error);
