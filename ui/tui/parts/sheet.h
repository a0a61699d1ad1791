/* Thumbnails in a grid, each in a frame with a caption. */
#pragma once

#include "tui/app.h"

typedef struct {
    TuiBox first; /* the frame of the first tile; the others follow without gaps */
    int columns, rows;
} TuiSheet;

/* Tiles about `height` rows high, but small enough for `least_columns` side by side. */
TuiSheet tui_sheet_in(const TuiApp *app, TuiBox box, int height, int least_columns);

/* The sheet of a view that is all thumbnails, between the first and the last line of the body. It
 * has `zoom` rows fewer than usual. */
TuiSheet tui_sheet_zoomed(const TuiApp *app, int zoom);

/* Changes *zoom for TUI_DO_ZOOM_IN or TUI_DO_ZOOM_OUT, if that makes a difference. */
void tui_sheet_zoom(const TuiApp *app, TuiAction action, int *zoom);

static inline size_t tui_sheet_capacity(TuiSheet sheet)
{
    return (size_t)sheet.columns * (size_t)sheet.rows;
}

typedef struct {
    uint32_t item;
    TuiRole role;
    bool chosen, struck;
} TuiTile;

/* Draws the tile in place `index`, and returns a pen for its caption. */
TuiPen tui_draw_tile(TuiApp *app, TuiSheet sheet, size_t index, TuiTile tile);

/* Has an item's thumbnail made in case it is wanted. */
void tui_prepare_tile(TuiApp *app, TuiSheet sheet, uint32_t item);

/* Fills the sheet with the first of the items, each captioned with its label. */
void tui_draw_gallery(TuiApp *app, TuiSheet sheet, const GArray *items);

/* Where an arrow or a page key takes a cursor among `count` items. */
size_t tui_sheet_move(TuiSheet sheet, size_t cursor, size_t count, TuiKey key);
