/* Where several scenes show one ground, such as two dates, a shape may name the one it is for. */
#pragma once

#include "pool/pool.h"

#define FM_NO_SCENE SIZE_MAX

typedef struct {
    const char *path; /* as the label file has it; NULL if it has none */
    size_t source;    /* that the path, or the shape's being in pixels, means; or FM_NO_SCENE */
} FmSceneName;

/* How many of the folders in `path` a source is not in. For FM_NO_SCENE, more than for any. */
size_t fm_scene_distance(const FmPool *pool, const char *path, size_t source);

/* Whether a path in the pixels of `source` lies on ground that the source `other` shows too: all of
 * it that `source` shows, or else the middle of `source`, as another date of a scene does. */
bool fm_scene_covers(const FmPool *pool, size_t other, size_t source, const FmPoint *path,
                     size_t count);
