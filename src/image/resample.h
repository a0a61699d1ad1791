/* Box (area-averaging) resampling. Each new pixel is the mean of the area that it covers, so
 * shrinking does not alias, and enlarging keeps the old pixels as crisp squares. */
#pragma once

#include "base/arena.h"
#include "image/image.h"

enum {
    FM_RGBA = 4
};

/* A part of a picture, in pixels that need not be whole. */
typedef struct {
    double x, y, width, height;
} FmSubpixelRect;

/* A picture whose pixels are not set yet. */
FmPicture fm_picture_new(size_t width, size_t height);

/* For a picture that came from g_new. */
void fm_picture_free(void *picture);

/* Sets `to` from a region of `from`, whose colours are premultiplied by alpha. Those of `to` are
 * not. */
void fm_resample(const FmPicture *from, FmSubpixelRect region, FmPicture *to);

/* Draws `from` at half its size, rounded up, at (x, y) of `to`. Both are premultiplied. */
void fm_resample_half(const FmPicture *from, FmPicture *to, size_t x, size_t y);

/* Sets `to` from the whole of `from`, which has as many bands. Scratch comes from the arena. */
void fm_resample_patch(FmArena *arena, const FmPatch *from, const FmPatch *to);

/* The same by bicubic interpolation, widened where it shrinks, as networks get their pictures in
 * training. `to` may have fewer bands, which are the first. */
void fm_resample_patch_cubic(FmArena *arena, const FmPatch *from, const FmPatch *to);
