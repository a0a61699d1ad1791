/* An encoded image is the bytes that make a terminal show a picture. It comes in chunks, each drawn
 * from a cell of its own, so that of a picture that changes a little, only a little is sent again.
 */
#pragma once

#include "tui/picture/cache.h"
#include "tui/picture/render_request.h"

#include <stdatomic.h>

typedef struct {
    int column, row; /* within the picture */
    const char *bytes;
    size_t size;
} TuiChunk;

/* `cache` keeps blocks of scenes by their pixels, so that each is cache only once. Once
 * `*unwanted` is set, a scene is left unfinished and the result is NULL. */
GBytes *tui_encoded_image_new(const FmPicture *picture, const TuiPictureSpec *spec, TuiCache *cache,
                              const atomic_bool *unwanted);

/* Reads the chunk at *offset, which starts as 0, and moves on. False when there is none. */
bool tui_encoded_image_next(GBytes *image, size_t *offset, TuiChunk *chunk);
