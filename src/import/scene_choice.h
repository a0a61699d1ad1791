/* Where several scenes show one ground, such as two dates, a shape may name the one it is for. */
#pragma once

#include "pool/pool.h"

#define FM_NO_SCENE SIZE_MAX

typedef struct {
    const char *path; /* as the label file has it; NULL if it has none */
    size_t source;    /* that the path, or the shape's being in pixels, means; or FM_NO_SCENE */
} FmSceneName;

/* How unlike a source's path is to `path`: 0 if they are equal, and more for each folder or file
 * name that it lacks. FM_NO_SCENE is the most unlike. */
size_t fm_scene_distance(const FmPool *pool, const char *path, size_t source);

/* Whether the source `other` shows all that `source` shows of a path in the pixels of `source`. */
bool fm_scene_covers(const FmPool *pool, size_t other, size_t source, const FmPoint *path,
                     size_t count);
