/* Files that give the true classes of a pool: arrays of labels, and class masks of scenes. */
#pragma once

#include "base/error.h"

/* Whether a file's name is that of a .npy or IDX array. */
bool fm_label_array_is_named(const char *path);

/* The labels in a .npy or IDX array of shape N or N x 1, as text ("7" also for 7.0), or NULL. */
GPtrArray *fm_label_array_read(const char *path, GError **error);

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
