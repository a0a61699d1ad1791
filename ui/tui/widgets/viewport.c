#include "tui/widgets/viewport.h"

#include "pool/patch_grid.h"
#include "tui/picture/encode.h"

#include <math.h>

static const double zoom_step = 1.6;
/* At zoom 0: so many patches across, or in a large picture as many as can be a cell and a half. */
static const double usual_patches_across = 40, cells_per_patch = 1.5;
static const double fewest_patches_across = 2.5;

enum {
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
        .effects = (display->options.contrast ? TUI_PICTURE_CONTRAST : 0U) |
                   (display->graphics.remote ? TUI_PICTURE_LOW_BANDWIDTH : 0U) |
                   (display->graphics.in_tmux ? TUI_PICTURE_IN_TMUX : 0U),
    };
}

TuiPictureSpec tui_patch_spec(const TuiDisplay *display, uint32_t item, TuiBox box)
{
    return fit(display, item, fm_pool_item_rect(display->pool, item), box);
}

/* A span of about `wanted` pixels around a patch, inside `whole`. It moves in steps of a quarter of
 * itself, so that the scene stands still under a moving cursor. */
static void centre(uint32_t start, uint32_t length, double wanted, uint32_t whole, uint32_t *origin,
                   uint32_t *span)
{
    const double size = fmin(fmax(round(wanted), length), whole);
    const double step = size >= 8.0 * length ? round(size / 4) : 1;
    const double ideal = round((start + (length - size) / 2) / step) * step;
    *origin = (uint32_t)CLAMP(ideal, 0, whole - size);
    *span = (uint32_t)size;
}

TuiPictureSpec tui_scene_spec(const TuiDisplay *display, uint32_t item, TuiBox box, int zoom)
{
    const FmSource *source = tui_source_of(display->pool, item);
    const FmRect patch = fm_pool_item_rect(display->pool, item);
    const TuiSize cell = cell_size(display), room = usable_cells(display, box);
    const double width = room.width * cell.width, height = room.height * cell.height;

    /* In scene pixels per terminal pixel. */
    const double covering = fmin(source->width / width, source->height / height);
    const double across = fmax(usual_patches_across, room.width / cells_per_patch);
    const double usual = fmin(covering, across * patch.width / width);
    const double closest = fmin(usual, fewest_patches_across * patch.width / fmin(width, height));
    const double scale = fmax(usual * pow(zoom_step, -zoom), closest);

    FmRect window;
    centre(patch.x, patch.width, width * scale, source->width, &window.x, &window.width);
    centre(patch.y, patch.height, height * scale, source->height, &window.y, &window.height);
    TuiPictureSpec spec = fit(display, item, window, box);
    spec.mark = patch;
    return spec;
}

void tui_place_picture(const TuiDisplay *display, TuiBox box, const TuiPictureSpec *spec,
                       TuiRole role)
{
    g_autoptr(GBytes) request = tui_request_new(spec, NULL);
    tui_canvas_place(display->canvas, box, request, role);
}

void tui_prefetch_picture(const TuiDisplay *display, const TuiPictureSpec *spec)
{
    g_autoptr(GBytes) request = tui_request_new(spec, NULL);
    tui_render_queue_add(display->queue, request, TUI_PRIORITY_PREFETCH);
}
