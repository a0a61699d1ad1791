/* Pixels to the bytes that make a terminal show them. */
#pragma once

#include "tui/picture/render_request.h"

/* A picture, or a part of one. Every field has four bytes: there is no padding. */
typedef struct {
    TuiMode mode;
    TuiSize cells, cell_pixels;
    TuiBox shown;   /* of the pixels: all but their margin */
    TuiBox outline; /* in cells; drawn with box characters, unless it is empty */
} TuiBlock;

/* Call once, before any thread encodes. */
void tui_encode_init(void);

/* How many of its neighbours' pixels a block needs around it to join them without a seam. */
int tui_encode_margin(TuiMode mode);

/* The bytes draw from the cursor. Symbols come as lines with '\n' between them. */
GBytes *tui_encode(const FmPicture *picture, const TuiBlock *block);
