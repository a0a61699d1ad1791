/* The bytes that make a terminal show a picture. They come in chunks, each drawn from its own cell,
 * so that only the chunks that change are sent again. */
#pragma once

#include "base/lru_cache.h"
#include "tui/picture/render_request.h"

#include <stdatomic.h>

typedef struct {
    int column, row; /* within the picture */
    const char *bytes;
    size_t size;
} TuiChunk;

/* `cache` keeps blocks of scenes by their pixels, so that each is cache only once. Once
 * `*cancelled` is set, a scene is left unfinished and the result is NULL. */
GBytes *tui_encoded_image_new(const FmPicture *picture, const TuiPictureSpec *spec,
                              FmLruCache *cache, const atomic_bool *cancelled);

/* Reads the chunk at *offset, which starts as 0, and moves on. False when there is none. */
bool tui_encoded_image_next(GBytes *image, size_t *offset, TuiChunk *chunk);
