/* A shot says all that decides how a picture looks, so its bytes are its name in a cache. */
#pragma once

#include "pool/pixels.h"
#include "tui/term/graphics.h"
#include "tui/term/paint.h"

/* The bits of a shot's `effects`. */
enum {
    TUI_SHOT_CONTRAST = 1 << 0,
    TUI_SHOT_STRUCK = 1 << 1, /* dimmed and crossed out */
    TUI_SHOT_FRUGAL = 1 << 2, /* in fewer pixels, where the terminal can enlarge them */
};

/* Square tiles of colour over a scene. The outer ones reach to the edge of the picture. */
typedef struct {
    uint32_t columns, rows;
    int32_t x, y;   /* of the first tile's corner, in the scene's pixels */
    uint32_t pitch; /* a tile's side */
} TuiTiles;

/* Every field has four bytes: there is no padding. */
typedef struct {
    uint32_t item;
    FmRect window; /* of the image that the item is part of */
    FmRect mark;   /* outlined, unless it is empty */
    TuiSize cells;
    TuiSize cell; /* the terminal's, in pixels */
    TuiMode mode;
    uint32_t effects;
    TuiTiles tiles;
} TuiShot;

/* An order is a shot followed by the colours of its tiles, row by row, as 0xAARRGGBB. */
GBytes *tui_order_new(const TuiShot *shot, const uint32_t *colours);
const TuiShot *tui_order_shot(GBytes *order);
const uint32_t *tui_order_colours(GBytes *order);

/* Whether it shows an item marked in its surroundings. */
bool tui_shot_is_scene(const TuiShot *shot);

/* The pixels that the encoder makes of each cell. */
TuiSize tui_shot_grain(const TuiShot *shot);

/* The size at which to read the window. */
TuiSize tui_shot_resolution(const TuiShot *shot);

/* Where the mark's edges fall when the window is `size` wide and high. */
typedef struct {
    double left, top, right, bottom;
} TuiEdges;
TuiEdges tui_shot_mark_edges(const TuiShot *shot, TuiSize size);

/* A line one pixel wide would not survive as symbols. There the mark is made of box characters, in
 * the cells whose centres are just outside it. Empty in the other modes. */
TuiBox tui_shot_mark_cells(const TuiShot *shot);
