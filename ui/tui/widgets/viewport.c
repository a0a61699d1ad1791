#include "tui/widgets/viewport.h"

#include "tui/widgets/scene_grid.h"

#include <math.h>

static const double zoom_step = 1.6;
/* At zoom 0: so many patches across, or in a large picture as many as can be a cell and a half. */
static const double usual_patches_across = 40, cells_per_patch = 1.5;
static const double fewest_patches_across = 2.5;

/* Symbols are laid out for the usual cell, so that they are the same on every terminal. */
static TuiSize cell_size(const TuiApp *app)
{
    return tui_mode_has_pixels(app->graphics.mode) ? app->graphics.cell : (TuiSize){8, 16};
}

int tui_square_width(const TuiApp *app, int rows)
{
    const TuiSize cell = cell_size(app);
    return (int)lround((double)rows * cell.height / cell.width);
}

/* The cells of the box that one picture can cover. */
static TuiSize usable_cells(const TuiApp *app, TuiBox box)
{
    const TuiSize cell = cell_size(app), limit = app->graphics.sixel_limit;
    if (app->graphics.mode == TUI_MODE_SIXEL && limit.width > 0 && limit.height > 0) {
        box.width = MIN(box.width, limit.width / cell.width);
        box.height = MIN(box.height, limit.height / cell.height);
    }
    return (TuiSize){MAX(box.width, 1), MAX(box.height, 1)};
}

static TuiPictureSpec fit(const TuiApp *app, uint32_t item, FmRect window, TuiBox box)
{
    const TuiSize cell = cell_size(app), room = usable_cells(app, box);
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
        .mode = app->graphics.mode,
        .effects = (app->options.contrast ? TUI_PICTURE_CONTRAST : 0U) |
                   (app->graphics.remote ? TUI_PICTURE_LOW_BANDWIDTH : 0U),
    };
}

TuiPictureSpec tui_patch_spec(const TuiApp *app, uint32_t item, TuiBox box)
{
    return fit(app, item, fm_pool_item_rect(app->pool, item), box);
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

TuiPictureSpec tui_scene_spec(const TuiApp *app, uint32_t item, TuiBox box, int zoom)
{
    const FmSource *source = tui_source_of(app->pool, item);
    const FmRect patch = fm_pool_item_rect(app->pool, item);
    const TuiSize cell = cell_size(app), room = usable_cells(app, box);
    const double width = room.width * cell.width, height = room.height * cell.height;

    /* In the scene's pixels for one of the terminal's. */
    const double covering = fmin(source->width / width, source->height / height);
    const double across = fmax(usual_patches_across, room.width / cells_per_patch);
    const double usual = fmin(covering, across * patch.width / width);
    const double closest = fmin(usual, fewest_patches_across * patch.width / fmin(width, height));
    const double scale = fmax(usual * pow(zoom_step, -zoom), closest);

    FmRect window;
    centre(patch.x, patch.width, width * scale, source->width, &window.x, &window.width);
    centre(patch.y, patch.height, height * scale, source->height, &window.y, &window.height);
    TuiPictureSpec spec = fit(app, item, window, box);
    spec.mark = patch;
    return spec;
}

void tui_place_picture(TuiApp *app, TuiBox box, const TuiPictureSpec *spec, TuiRole role)
{
    g_autoptr(GBytes) request = tui_request_new(spec, NULL);
    tui_canvas_place(app->canvas, box, request, role);
}

void tui_prefetch_picture(TuiApp *app, const TuiPictureSpec *spec)
{
    g_autoptr(GBytes) request = tui_request_new(spec, NULL);
    tui_render_queue_add(app->queue, request, TUI_PRIORITY_PREFETCH);
}
