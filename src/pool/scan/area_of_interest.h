/* The area that --mask marks. */
#pragma once

#include "pool/pool.h"
#include "raster/raster.h"

typedef struct FmAreaOfInterest FmAreaOfInterest;

/* An image whose pixels are not zero in the area, a folder of such images that are named as their
 * scenes are, or a vector file of polygons. */
FmAreaOfInterest *fm_area_open(const char *path, GError **error);
void fm_area_free(FmAreaOfInterest *area);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmAreaOfInterest, fm_area_free)

/* The area on the grid of one source. */
typedef struct {
    FmRaster *raster; /* owned */
    float noise;      /* values up to this are not marked */
} FmAreaMask;

/* `path` is the source's. */
bool fm_area_open_mask(const FmAreaOfInterest *area, const FmSource *source, const char *path,
                       FmAreaMask *mask, GError **error);

/* Clears the flags of a window's pixels that lie outside the area. */
bool fm_area_mask_window(const FmAreaMask *mask, FmRect window, bool *inside, GError **error);

/* Keeps those of a source's items that lie wholly in the area. `path` is the source's. Any number
 * of threads may filter at once. */
bool fm_area_filter(const FmAreaOfInterest *area, const FmSource *source, const char *path,
                    FmItem *items, size_t *count, GError **error);
