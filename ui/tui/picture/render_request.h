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
    TUI_PICTURE_TRACED = 1 << 4, /* in pixels, the layer's outline stands for the scene's mark */
};

/* A layer is a raster that is stretched over a picture. A value is a tint as 0xAARRGGBB, but the
 * lowest bit of its alpha says whether it is in the area that is to be outlined. */
enum {
    TUI_LAYER_MARKED = 1 << 24
};

/* Every field has four bytes: there is no padding. */
typedef struct {
    uint32_t item;
    FmRect window; /* of the image that the item is part of */
    FmRect mark;   /* the item's place in a scene; empty in a close-up */
    TuiSize cells;
    TuiSize cell; /* the terminal's, in pixels */
    TuiMode mode;
    uint32_t effects;
    uint32_t composite; /* see fm_pool_composite */
    TuiSize layer;      /* empty if there is none */
} TuiPictureSpec;

/* A request is a spec followed by its row-major layer, run-length encoded. */
GBytes *tui_request_new(const TuiPictureSpec *spec, const uint32_t *layer);
const TuiPictureSpec *tui_request_spec(GBytes *request);

/* The caller frees it. */
uint32_t *tui_request_layer(GBytes *request);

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
