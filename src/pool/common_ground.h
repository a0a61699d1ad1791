/* Ground that several scenes show, whatever their coordinate systems. Without GDAL, scenes in
 * different systems seem to have none, so a caller that relies on it loads GDAL first. */
#pragma once

#include "pool/spatial_index.h"

typedef struct {
    size_t source;
    FmBox pixels;
} FmSceneBox;

/* A new GArray of FmSceneBox: the box itself, and where it lies in each other scene that may show
 * its ground. `indexes` are the pool's spatial indexes. */
GArray *fm_common_ground_find(const FmPool *pool, const GArray *indexes, FmSceneBox box);

/* From one georeferenced scene's pixels to another's. False if there is no way between them. */
bool fm_common_ground_convert(const FmSource *from, const FmSource *to, FmPoint *points,
                              size_t count);
