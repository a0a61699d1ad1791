/* An image that gives the true class of each pixel of a scene. */
#pragma once

#include "base/error.h"

/* A mask's values, upright and unchanged. */
typedef struct {
    size_t width, height;
    bool coloured;     /* the values are 0xRRGGBB, rather than grey levels or palette indices */
    uint32_t *values;  /* owned; row-major; FM_MASK_NODATA on nodata, and for values below zero */
    uint32_t *palette; /* owned; 0xRRGGBB for each of 256 indices; NULL if there is none */
} FmClassMask;

#define FM_MASK_NODATA UINT32_MAX

bool fm_class_mask_read(const char *path, FmClassMask *mask, GError **error);
void fm_class_mask_clear(FmClassMask *mask);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmClassMask, fm_class_mask_clear)
