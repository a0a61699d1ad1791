/* Thumbnails in a grid, each in a frame with a caption. */
#pragma once

#include "session/labels/label_state.h"
#include "tui/widgets/key_bindings.h"
#include "tui/widgets/picture_framing.h"

typedef struct {
    TuiBox first; /* the frame of the first tile; the others follow without gaps */
    int columns, rows;
} TuiThumbnailGrid;

/* Tiles about `height` rows high, but small enough for `least_columns` side by side. */
TuiThumbnailGrid tui_thumbnails_in(const TuiDisplay *display, TuiBox box, int height,
                                   int least_columns);

/* The grid of a view that is all thumbnails, between the first and the last line of the body. It
 * has `zoom` rows fewer than usual. */
TuiThumbnailGrid tui_thumbnails_zoomed(const TuiDisplay *display, int zoom);

/* Changes *zoom for TUI_DO_ZOOM_IN or TUI_DO_ZOOM_OUT, if that makes a difference. */
void tui_thumbnails_zoom(const TuiDisplay *display, TuiAction action, int *zoom);

static inline size_t tui_thumbnails_capacity(TuiThumbnailGrid grid)
{
    return (size_t)grid.columns * (size_t)grid.rows;
}

typedef struct {
    uint32_t item;
    TuiRole role;
    bool chosen, struck;
} TuiThumbnail;

/* Draws the tile in place `index`, and returns a pen for its caption. */
TuiPen tui_draw_thumbnail(const TuiDisplay *display, TuiThumbnailGrid grid, size_t index,
                          TuiThumbnail tile);

/* Renders an item's thumbnail ahead of time. */
void tui_prefetch_thumbnail(const TuiDisplay *display, TuiThumbnailGrid grid, uint32_t item);

/* Fills the grid with the first of the items, each captioned with its label. */
void tui_draw_gallery(const TuiDisplay *display, const FmLabelState *labels, TuiThumbnailGrid grid,
                      const GArray *items);

/* Where an arrow or a page key takes a cursor among `count` items. */
size_t tui_thumbnails_move(TuiThumbnailGrid grid, size_t cursor, size_t count, TuiKey key);
