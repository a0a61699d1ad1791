#include "tui/widgets/picture_framing.h"

#include "pool/item_geometry.h"
#include "regions/outlines.h"
#include "session/region_parts.h"
#include "tui/picture/encode.h"

#include <math.h>

static const double zoom_step = 1.6;
/* At zoom 0: so many patches across, or in a large picture as many as can be a cell and a half. */
static const double usual_patches_across = 40, cells_per_patch = 1.5;
static const double fewest_patches_across = 2.5;
/* A region in a close-up is so many symbols wide, or four times as many pixels, if there is room.
 */
static const double region_symbols = 14, least_close_up = 1.5; /* in widths of the region */

enum {
    LEAST_REGION_WIDTH = 8, /* a smaller one gets as much ground around it as one so wide */
    LINES_ABOVE = 1,
    LINES_BELOW = 3,
};

const FmSource *tui_source_of(const FmPool *pool, uint32_t item)
{
    return fm_pool_source(pool, fm_pool_item(pool, item)->source);
}

bool tui_item_has_scene(const FmPool *pool, uint32_t item)
{
    if (item == FM_NO_ITEM)
        return false;
    const FmSource *source = tui_source_of(pool, item);
    return source->patch > 0 && source->rows == 0 &&
           MAX(source->width, source->height) > source->patch;
}

TuiBox tui_display_body(const TuiDisplay *display)
{
    return (TuiBox){0, LINES_ABOVE, display->size.width,
                    MAX(display->size.height - LINES_ABOVE - LINES_BELOW, 0)};
}

/* Symbols are laid out for the usual cell, so that they are the same on every terminal. */
static TuiSize cell_size(const TuiDisplay *display)
{
    return tui_mode_has_pixels(display->graphics.mode) ? display->graphics.cell : (TuiSize){8, 16};
}

int tui_square_width(const TuiDisplay *display, int rows)
{
    const TuiSize cell = cell_size(display);
    return (int)lround((double)rows * cell.height / cell.width);
}

/* The cells of the box that one picture can cover. */
static TuiSize usable_cells(const TuiDisplay *display, TuiBox box)
{
    const TuiSize cell = cell_size(display), limit = display->graphics.sixel_limit;
    if (display->graphics.mode == TUI_MODE_SIXEL && limit.width > 0 && limit.height > 0) {
        box.width = MIN(box.width, limit.width / cell.width);
        box.height = MIN(box.height, limit.height / cell.height);
    }
    if (display->graphics.mode == TUI_MODE_KITTY && display->graphics.in_tmux)
        box.height = MIN(box.height, TUI_PLACEHOLDER_ROWS);
    return (TuiSize){MAX(box.width, 1), MAX(box.height, 1)};
}

static TuiPictureSpec fit(const TuiDisplay *display, uint32_t item, FmRect window, TuiBox box)
{
    const TuiSize cell = cell_size(display), room = usable_cells(display, box);
    const double width = (double)window.width / cell.width;
    const double height = (double)window.height / cell.height;
    const double scale = fmin(room.width / width, room.height / height);
    TuiSize cells = {(int)ceil(width * scale - 0.25), (int)ceil(height * scale - 0.25)};
    cells = (TuiSize){CLAMP(cells.width, 1, room.width), CLAMP(cells.height, 1, room.height)};
    return (TuiPictureSpec){
        .item = item,
        .window = window,
        .cells = cells,
        .cell = cell,
        .mode = display->graphics.mode,
        .composite = display->options.composite,
        .effects = (display->options.contrast ? TUI_PICTURE_CONTRAST : 0U) |
                   (display->graphics.remote ? TUI_PICTURE_LOW_BANDWIDTH : 0U) |
                   (display->graphics.in_tmux ? TUI_PICTURE_IN_TMUX : 0U),
    };
}

/* A span of about `wanted` pixels around a patch, inside `whole`. It starts at a multiple of
 * `step`. */
static void centre(uint32_t start, uint32_t length, double wanted, double step, uint32_t whole,
                   uint32_t *origin, uint32_t *span)
{
    const double size = fmin(fmax(round(wanted), length), whole);
    const double ideal = round((start + (length - size) / 2) / step) * step;
    *origin = (uint32_t)CLAMP(ideal, 0, whole - size);
    *span = (uint32_t)size;
}

TuiPictureSpec tui_patch_spec(const TuiDisplay *display, uint32_t item, TuiBox box)
{
    const FmSource *source = tui_source_of(display->pool, item);
    FmRect window = fm_pool_item_rect(display->pool, item);
    if (source->regions) {
        const FmRect own = fm_pool_item_box(display->pool, item);
        const double width = MAX(MAX(own.width, own.height), LEAST_REGION_WIDTH);
        const double symbols = tui_mode_has_pixels(display->graphics.mode)
                                   ? box.width * display->graphics.cell.width / 4.0
                                   : box.width;
        const double side =
            fmax(fmin(width * symbols / region_symbols, source->patch), width * least_close_up);
        centre(own.x, own.width, side, 1, source->width, &window.x, &window.width);
        centre(own.y, own.height, side, 1, source->height, &window.y, &window.height);
    }
    return fit(display, item, window, box);
}

/* So close that the mark, which is a cell or two wide in symbols, holds little but that pixel. */
TuiPictureSpec tui_point_spec(const TuiDisplay *display, uint32_t item, TuiBox box)
{
    const FmSource *source = tui_source_of(display->pool, item);
    const double side =
        tui_mode_has_pixels(display->graphics.mode) ? CLAMP(source->patch, 32, 64) : 25;
    FmRect window;
    centre(display->point.x, 1, side, 1, source->width, &window.x, &window.width);
    centre(display->point.y, 1, side, 1, source->height, &window.y, &window.height);
    TuiPictureSpec spec = fit(display, item, window, box);
    spec.mark = display->options.unmarked ? (FmRect){0} : display->point;
    return spec;
}

/* A scene moves by a quarter of its window, so that items close together share their picture. */
static double step_for(double span, uint32_t length)
{
    return span >= 8.0 * length ? round(span / 4) : 1;
}

TuiPictureSpec tui_scene_spec(const TuiDisplay *display, uint32_t item, TuiBox box, int zoom)
{
    const FmSource *source = tui_source_of(display->pool, item);
    const FmRect own =
        display->point.width ? display->point : fm_pool_item_box(display->pool, item);
    /* Small regions come of coarse imagery, whose features are small too: it is shown closer. */
    const double patch =
        source->regions ? fmin(source->patch, pow(source->stride, 1.5)) : source->patch;
    const TuiSize cell = cell_size(display), room = usable_cells(display, box);
    const double width = room.width * cell.width, height = room.height * cell.height;

    /* In scene pixels per terminal pixel. */
    const double covering = fmin(source->width / width, source->height / height);
    const double across = fmax(usual_patches_across, room.width / cells_per_patch);
    const double usual = fmin(covering, across * patch / width);
    const double closest = fmin(usual, fewest_patches_across * patch / fmin(width, height));
    const double scale = fmax(usual * pow(zoom_step, -zoom), closest);

    FmRect window;
    centre(own.x, own.width, width * scale, step_for(width * scale, own.width), source->width,
           &window.x, &window.width);
    centre(own.y, own.height, height * scale, step_for(height * scale, own.height), source->height,
           &window.y, &window.height);
    TuiPictureSpec spec = fit(display, item, window, box);
    spec.mark = own;
    return spec;
}

bool *tui_marked_pixels(const TuiDisplay *display, uint32_t item)
{
    const FmRect box = fm_pool_item_box(display->pool, item);
    const size_t size = (size_t)box.width * box.height;
    bool *mask = g_new(bool, size);
    if (display->part.pixels && display->part.item == item) {
        fm_part_decode(display->part.pixels, mask, size);
        return mask;
    }
    g_autofree uint32_t *ids = g_new(uint32_t, size);
    fm_pool_item_raster(display->pool, fm_pool_item(display->pool, item)->source, box, box.width,
                        box.height, ids);
    for (size_t i = 0; i < size; i++)
        mask[i] = ids[i] == item;
    return mask;
}

static GBytes *close_up_request(const TuiDisplay *display, TuiPictureSpec spec, bool unmarked)
{
    if (unmarked || display->point.width || !fm_pool_region_size(display->pool))
        return tui_request_new(&spec, NULL);
    const FmRect box = fm_pool_item_box(display->pool, spec.item), window = spec.window;
    g_autofree bool *mask = tui_marked_pixels(display, spec.item);
    /* In symbols, a line stays crisp only if it is made of quadrants of cells. */
    spec.layer = tui_mode_has_pixels(spec.mode)
                     ? (TuiSize){(int)window.width, (int)window.height}
                     : (TuiSize){2 * spec.cells.width, 2 * spec.cells.height};
    const size_t width = (size_t)spec.layer.width, height = (size_t)spec.layer.height;
    g_autofree uint32_t *layer = g_new0(uint32_t, width * height);
    for (size_t i = 0; i < width * height; i++) {
        const uint32_t x = fm_sample_position(window.x, window.width, width, i % width) - box.x;
        const uint32_t y = fm_sample_position(window.y, window.height, height, i / width) - box.y;
        if (x < box.width && y < box.height && mask[y * box.width + x])
            layer[i] = TUI_LAYER_MARKED;
    }
    return tui_request_new(&spec, layer);
}

void tui_place_picture(const TuiDisplay *display, TuiBox box, const TuiPictureSpec *spec,
                       TuiRole role)
{
    g_autoptr(GBytes) request = close_up_request(display, *spec, display->options.unmarked);
    tui_canvas_place(display->canvas, box, request, role);
}

void tui_prefetch_picture(const TuiDisplay *display, const TuiPictureSpec *spec)
{
    g_autoptr(GBytes) request = close_up_request(display, *spec, false);
    tui_render_queue_add(display->queue, request, TUI_PRIORITY_PREFETCH);
}
