#include "tui/widgets/thumbnail_grid.h"

#include "tui/widgets/legend.h"

enum {
    /* With its frame. Curses would write across a picture narrower than this allows. */
    LOWEST_TILE = 6,
    USUAL_TILE = 10,
    TMUX_SIXELS = 9,
};

TuiThumbnailGrid tui_thumbnails_in(const TuiDisplay *display, TuiBox box, int height,
                                   int least_columns)
{
    const int rows = MAX((box.height + height / 2) / height, 1);
    int tall = MAX(box.height / rows, LOWEST_TILE);
    while (tall > LOWEST_TILE &&
           (tui_square_width(display, tall - 2) + 2) * least_columns > box.width)
        tall--;
    const int wide = tui_square_width(display, tall - 2) + 2;
    TuiThumbnailGrid grid = {
        {box.x, box.y, wide, tall}, MAX(box.width / wide, 1), MAX(box.height / tall, 1)};
    grid.first.x += MAX(box.width - grid.columns * wide, 0) / 2;
    return grid;
}

TuiThumbnailGrid tui_thumbnails_zoomed(const TuiDisplay *display, int zoom)
{
    TuiBox box = tui_display_body(display);
    tui_box_take_top(&box, 1);
    tui_box_take_bottom(&box, 1);
    const int rows = MAX((box.height + USUAL_TILE / 2) / USUAL_TILE - zoom, 1);
    return tui_thumbnails_in(display, box, MAX(box.height / rows, LOWEST_TILE), 1);
}

void tui_thumbnails_zoom(const TuiDisplay *display, TuiAction action, int *zoom)
{
    const int step = action == TUI_DO_ZOOM_IN ? 1 : -1;
    const int height = tui_thumbnails_zoomed(display, *zoom).first.height;
    for (int tried = *zoom + step; abs(tried - *zoom) <= 3; tried += step) {
        if (tui_thumbnails_zoomed(display, tried).first.height != height) {
            *zoom = tried;
            return;
        }
    }
}

/* In symbols if tmux could not keep so many sixels, with a patch and a scene beside a gallery. */
static TuiPictureSpec thumbnail_spec(const TuiDisplay *display, TuiThumbnailGrid grid,
                                     uint32_t item, TuiRole role)
{
    TuiPictureSpec spec = tui_patch_spec(display, item, tui_box_inside(grid.first));
    const size_t pictures = tui_thumbnails_capacity(grid) + (role == TUI_ROLE_CONTEXT ? 2 : 0);
    if (display->graphics.in_tmux && spec.mode == TUI_MODE_SIXEL && pictures > TMUX_SIXELS)
        spec.mode = display->graphics.text_mode;
    return spec;
}

TuiPen tui_draw_thumbnail(const TuiDisplay *display, TuiThumbnailGrid grid, size_t index,
                          TuiThumbnail tile)
{
    TuiBox frame = grid.first;
    frame.x += (int)index % grid.columns * frame.width;
    frame.y += (int)index / grid.columns * frame.height;
    tui_paint_frame(frame, tile.chosen ? TUI_NOTICE : TUI_FAINT, tile.chosen);

    TuiPictureSpec spec = thumbnail_spec(display, grid, tile.item, tile.role);
    if (tile.struck)
        spec.effects |= TUI_PICTURE_STRUCK;
    tui_place_picture(display, tui_box_inside(frame), &spec, tile.role);
    return tui_frame_caption(frame);
}

void tui_prefetch_thumbnail(const TuiDisplay *display, TuiThumbnailGrid grid, uint32_t item)
{
    const TuiPictureSpec spec = thumbnail_spec(display, grid, item, TUI_ROLE_CONTEXT);
    tui_prefetch_picture(display, &spec);
}

void tui_draw_gallery(const TuiDisplay *display, const FmLabelState *labels, TuiThumbnailGrid grid,
                      const GArray *items)
{
    for (size_t i = 0; i < MIN(items->len, tui_thumbnails_capacity(grid)); i++) {
        const uint32_t item = g_array_index(items, uint32_t, i);
        TuiPen caption =
            tui_draw_thumbnail(display, grid, i, (TuiThumbnail){item, .role = TUI_ROLE_CONTEXT});
        tui_put_label(&caption, labels, fm_labels_answer(labels, item).label);
    }
}

size_t tui_thumbnails_move(TuiThumbnailGrid grid, size_t cursor, size_t count, TuiKey key)
{
    const size_t row = (size_t)grid.columns, page = tui_thumbnails_capacity(grid);
    const size_t last = count ? count - 1 : 0;
    switch (key & ~(TuiKey)TUI_MODIFIED) {
    case TUI_KEY_LEFT:
        return cursor - (cursor > 0);
    case TUI_KEY_RIGHT:
        return MIN(cursor + 1, last);
    case TUI_KEY_UP:
        return cursor >= row ? cursor - row : cursor;
    case TUI_KEY_DOWN:
        return cursor / row < last / row ? MIN(cursor + row, last) : cursor;
    case TUI_KEY_PAGE_UP:
        return cursor - MIN(cursor, page);
    case TUI_KEY_PAGE_DOWN:
        return MIN(cursor + page, last);
    case TUI_KEY_HOME:
        return 0;
    default:
        return last;
    }
}
