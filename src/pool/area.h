/* The area that --mask marks. */
#pragma once

#include "pool/raster.h"

typedef struct FmArea FmArea;

/* An image whose pixels are not zero in the area, a folder of such images that are named as their
 * scenes are, or a vector file of polygons. */
FmArea *fm_area_open(const char *path, GError **error);
void fm_area_free(FmArea *area);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmArea, fm_area_free)

/* Keeps those of a source's items that lie wholly in the area. `path` is the source's. Any number
 * of threads may filter at once. */
bool fm_area_filter(const FmArea *area, const FmSource *source, const char *path, FmItem *items,
                    size_t *count, GError **error);
