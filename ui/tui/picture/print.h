/* A print is the bytes that make a terminal show a picture. It comes in pieces, each drawn from a
 * cell of its own, so that of a picture that changes a little, only a little is sent again. */
#pragma once

#include "tui/picture/cache.h"
#include "tui/picture/shot.h"

#include <stdatomic.h>

typedef struct {
    int column, row; /* within the picture */
    const char *bytes;
    size_t size;
} TuiPiece;

/* `encoded` keeps parts of scenes by their pixels, so that each is encoded only once. Once
 * `*unwanted` is set, a scene is left unfinished and the result is NULL. */
GBytes *tui_print_new(const FmPicture *picture, const TuiShot *shot, TuiCache *encoded,
                      const atomic_bool *unwanted);

/* Reads the piece at *offset, which starts as 0, and moves on. False when there is none. */
bool tui_print_next(GBytes *print, size_t *offset, TuiPiece *piece);
