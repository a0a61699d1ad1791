#include "tui/picture/render_request.h"

#include <math.h>

enum {
    /* The most that is sent to a terminal that enlarges pictures itself. */
    MOST_PIXELS_NEARBY = 800000,
    MOST_PIXELS_FAR_AWAY = 200000,
    /* Terminals enlarge by interpolation, which smears less if we go the first step. */
    OVERSAMPLING = 2,
    OUTLINED_WIDTH = 300, /* pixels that keep the outline in a close-up fine */
};

static const TuiSize symbol_cell_pixels = {4, 8};

typedef struct {
    uint32_t value, length;
} Run;

GBytes *tui_request_new(const TuiPictureSpec *spec, const uint32_t *layer)
{
    GByteArray *request = g_byte_array_new();
    g_byte_array_append(request, (const guint8 *)spec, sizeof *spec);
    const uint32_t size = (uint32_t)(spec->layer.width * spec->layer.height);
    for (uint32_t start = 0, end = 0; start < size; start = end) {
        while (end < size && layer[end] == layer[start])
            end++;
        g_byte_array_append(request, (const guint8 *)&(Run){layer[start], end - start},
                            sizeof(Run));
    }
    return g_byte_array_free_to_bytes(request);
}

const TuiPictureSpec *tui_request_spec(GBytes *request)
{
    return g_bytes_get_data(request, NULL);
}

uint32_t *tui_request_layer(GBytes *request)
{
    const TuiPictureSpec *spec = tui_request_spec(request);
    const size_t size = (size_t)spec->layer.width * (size_t)spec->layer.height;
    uint32_t *layer = g_new(uint32_t, size);
    const Run *run = (const Run *)(spec + 1);
    for (size_t at = 0; at < size; run++)
        for (const size_t end = at + run->length; at < end; at++)
            layer[at] = run->value;
    return layer;
}

bool tui_spec_is_scene(const TuiPictureSpec *spec)
{
    return spec->mark.width > 0;
}

bool tui_spec_is_through_tmux(const TuiPictureSpec *spec)
{
    return spec->effects & TUI_PICTURE_IN_TMUX &&
           (spec->mode == TUI_MODE_KITTY || spec->mode == TUI_MODE_SIXEL);
}

static bool is_drawn_on(const TuiPictureSpec *spec)
{
    return tui_spec_is_scene(spec) || spec->layer.width > 0 || spec->effects & TUI_PICTURE_STRUCK;
}

TuiSize tui_spec_cell_pixels(const TuiPictureSpec *spec)
{
    if (!tui_mode_has_pixels(spec->mode))
        return symbol_cell_pixels;
    if (spec->mode == TUI_MODE_SIXEL)
        return spec->cell;
    const double width = spec->cells.width * spec->cell.width;
    const double height = spec->cells.height * spec->cell.height;
    const double needed =
        fmax(OVERSAMPLING * spec->window.width, spec->layer.width ? OUTLINED_WIDTH : 0);
    const double useful =
        tui_spec_is_scene(spec) || spec->effects & TUI_PICTURE_STRUCK ? 1 : needed / width;
    const double most =
        spec->effects & TUI_PICTURE_LOW_BANDWIDTH ? MOST_PIXELS_FAR_AWAY : MOST_PIXELS_NEARBY;
    const double scale = fmin(fmin(useful, 1), sqrt(most / (width * height)));
    return (TuiSize){(int)ceil(spec->cell.width * scale), (int)ceil(spec->cell.height * scale)};
}

TuiSize tui_spec_resolution(const TuiPictureSpec *spec)
{
    const TuiSize cell_pixels = tui_spec_cell_pixels(spec);
    TuiSize full = {spec->cells.width * cell_pixels.width, spec->cells.height * cell_pixels.height};
    if (tui_spec_is_through_tmux(spec)) /* placeholders keep an image's proportions */
        full.width =
            MAX(spec->cells.width * spec->cell.width * cell_pixels.height / spec->cell.height, 1);
    if (is_drawn_on(spec) || spec->mode == TUI_MODE_KITTY)
        return full;
    return (TuiSize){MIN(full.width, (int)spec->window.width),
                     MIN(full.height, (int)spec->window.height)};
}

TuiEdges tui_spec_mark_edges(const TuiPictureSpec *spec, TuiSize size)
{
    const double across = (double)size.width / spec->window.width;
    const double down = (double)size.height / spec->window.height;
    const double left = ((double)spec->mark.x - spec->window.x) * across;
    const double top = ((double)spec->mark.y - spec->window.y) * down;
    return (TuiEdges){left, top, left + spec->mark.width * across, top + spec->mark.height * down};
}

TuiBox tui_spec_mark_cells(const TuiPictureSpec *spec)
{
    const int last_x = spec->cells.width - 1, last_y = spec->cells.height - 1;
    if (tui_mode_has_pixels(spec->mode) || last_x < 1 || last_y < 1)
        return (TuiBox){0};
    const TuiEdges edges = tui_spec_mark_edges(spec, spec->cells);
    const int left = CLAMP((int)floor(edges.left - 0.5), 0, last_x - 1);
    const int top = CLAMP((int)floor(edges.top - 0.25), 0, last_y - 1);
    const int right = CLAMP((int)ceil(edges.right - 0.5), left + 1, last_x);
    const int bottom = CLAMP((int)ceil(edges.bottom - 0.75), top + 1, last_y);
    return (TuiBox){left, top, right - left + 1, bottom - top + 1};
}
