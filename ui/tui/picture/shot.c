#include "tui/picture/shot.h"

#include <math.h>

enum {
    /* The most that is sent to a terminal that enlarges pictures itself. */
    MOST_PIXELS_NEARBY = 800000,
    MOST_PIXELS_FAR_AWAY = 200000,
    /* Terminals enlarge by interpolation, which smears less if we go the first step. */
    OVERSAMPLING = 2,
};

static const TuiSize symbol_grain = {4, 8};

GBytes *tui_order_new(const TuiShot *shot, const uint32_t *colours)
{
    GByteArray *order = g_byte_array_new();
    g_byte_array_append(order, (const guint8 *)shot, sizeof *shot);
    g_byte_array_append(order, (const guint8 *)colours,
                        shot->tiles.columns * shot->tiles.rows * (guint)sizeof *colours);
    return g_byte_array_free_to_bytes(order);
}

const TuiShot *tui_order_shot(GBytes *order)
{
    return g_bytes_get_data(order, NULL);
}

const uint32_t *tui_order_colours(GBytes *order)
{
    return (const uint32_t *)(tui_order_shot(order) + 1);
}

bool tui_shot_is_scene(const TuiShot *shot)
{
    return shot->mark.width > 0;
}

static bool is_drawn_on(const TuiShot *shot)
{
    return tui_shot_is_scene(shot) || shot->effects & TUI_SHOT_STRUCK;
}

TuiSize tui_shot_grain(const TuiShot *shot)
{
    if (!tui_mode_has_pixels(shot->mode))
        return symbol_grain;
    if (shot->mode == TUI_MODE_SIXEL)
        return shot->cell;
    const double width = shot->cells.width * shot->cell.width;
    const double height = shot->cells.height * shot->cell.height;
    const double useful = is_drawn_on(shot) ? 1 : OVERSAMPLING * (shot->window.width / width);
    const double most = shot->effects & TUI_SHOT_FRUGAL ? MOST_PIXELS_FAR_AWAY : MOST_PIXELS_NEARBY;
    const double scale = fmin(fmin(useful, 1), sqrt(most / (width * height)));
    return (TuiSize){(int)ceil(shot->cell.width * scale), (int)ceil(shot->cell.height * scale)};
}

TuiSize tui_shot_resolution(const TuiShot *shot)
{
    const TuiSize grain = tui_shot_grain(shot);
    const TuiSize full = {shot->cells.width * grain.width, shot->cells.height * grain.height};
    if (is_drawn_on(shot) || shot->mode == TUI_MODE_KITTY)
        return full;
    return (TuiSize){MIN(full.width, (int)shot->window.width),
                     MIN(full.height, (int)shot->window.height)};
}

TuiEdges tui_shot_mark_edges(const TuiShot *shot, TuiSize size)
{
    const double across = (double)size.width / shot->window.width;
    const double down = (double)size.height / shot->window.height;
    const double left = ((double)shot->mark.x - shot->window.x) * across;
    const double top = ((double)shot->mark.y - shot->window.y) * down;
    return (TuiEdges){left, top, left + shot->mark.width * across, top + shot->mark.height * down};
}

TuiBox tui_shot_mark_cells(const TuiShot *shot)
{
    const int last_x = shot->cells.width - 1, last_y = shot->cells.height - 1;
    if (tui_mode_has_pixels(shot->mode) || last_x < 1 || last_y < 1)
        return (TuiBox){0};
    const TuiEdges edges = tui_shot_mark_edges(shot, shot->cells);
    const int left = CLAMP((int)floor(edges.left - 0.5), 0, last_x - 1);
    const int top = CLAMP((int)floor(edges.top - 0.25), 0, last_y - 1);
    const int right = CLAMP((int)ceil(edges.right - 0.5), left + 1, last_x);
    const int bottom = CLAMP((int)ceil(edges.bottom - 0.75), top + 1, last_y);
    return (TuiBox){left, top, right - left + 1, bottom - top + 1};
}
