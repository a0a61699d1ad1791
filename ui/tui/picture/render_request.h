/* A request to render a picture. It holds all that decides how the picture looks, so its bytes are
 * its key in a cache. */
#pragma once

#include "pool/pixels.h"
#include "tui/term/draw_text.h"
#include "tui/term/graphics_detection.h"

/* The bits of a spec's `effects`. */
enum {
    TUI_PICTURE_CONTRAST = 1 << 0,
    TUI_PICTURE_STRUCK = 1 << 1,        /* dimmed and crossed out */
    TUI_PICTURE_LOW_BANDWIDTH = 1 << 2, /* in fewer pixels, where the terminal can enlarge them */
    TUI_PICTURE_IN_TMUX = 1 << 3,       /* pixels must then come as one image per picture */
};

/* Square tiles of colour over a scene. The outer ones reach to the edge of the picture. */
typedef struct {
    uint32_t columns, rows;
    int32_t x, y;   /* of the first tile's corner, in the scene's pixels */
    uint32_t pitch; /* a tile's side */
} TuiTintTiles;

/* Every field has four bytes: there is no padding. */
typedef struct {
    uint32_t item;
    FmRect window; /* of the image that the item is part of */
    FmRect mark;   /* outlined, unless it is empty */
    TuiSize cells;
    TuiSize cell; /* the terminal's, in pixels */
    TuiMode mode;
    uint32_t effects;
    TuiTintTiles tiles;
} TuiPictureSpec;

/* A request is a spec followed by the colours of its tiles, row by row, as 0xAARRGGBB. */
GBytes *tui_request_new(const TuiPictureSpec *spec, const uint32_t *colours);
const TuiPictureSpec *tui_request_spec(GBytes *request);
const uint32_t *tui_request_colours(GBytes *request);

/* Whether it shows an item marked in its surroundings. */
bool tui_spec_is_scene(const TuiPictureSpec *spec);

/* Whether it is shown in pixels that tmux knows of: as a sixel, or by Unicode placeholders. */
bool tui_spec_is_through_tmux(const TuiPictureSpec *spec);

/* The pixels that the encoder makes of each cell. */
TuiSize tui_spec_cell_pixels(const TuiPictureSpec *spec);

/* The size at which to read the window. */
TuiSize tui_spec_resolution(const TuiPictureSpec *spec);

/* Where the mark's edges fall when the window is `size` wide and high. */
typedef struct {
    double left, top, right, bottom;
} TuiEdges;
TuiEdges tui_spec_mark_edges(const TuiPictureSpec *spec, TuiSize size);

/* A line one pixel wide would not survive as symbols. There the mark is made of box characters, in
 * the cells whose centres are just outside it. Empty in the other modes. */
TuiBox tui_spec_mark_cells(const TuiPictureSpec *spec);
