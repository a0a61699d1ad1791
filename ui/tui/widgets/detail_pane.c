#include "tui/widgets/detail_pane.h"

#include "session/review_lists.h"
#include "tui/widgets/caption.h"
#include "tui/widgets/legend.h"
#include "tui/widgets/map_colours.h"
#include "tui/widgets/pane_layout.h"
#include "tui/widgets/scene_grid.h"
#include "tui/widgets/thumbnail_grid.h"
#include "tui/widgets/viewport.h"

enum {
    GALLERY_TILE = 11,
    GALLERY_COLUMNS = 3,
    DOUBT_SWATCHES = 5,
};

static bool shows_similar(const TuiApp *app, TuiDetailPane pane)
{
    return app->options.similar && !pane.blind && !pane.map;
}

static bool shows_scene(const TuiApp *app, TuiDetailPane pane, uint32_t item)
{
    return tui_item_has_scene(app->pool, item) && !shows_similar(app, pane);
}

static TuiThumbnailGrid gallery_in(const TuiApp *app, TuiBox side)
{
    tui_box_take_top(&side, 1);
    return tui_thumbnails_in(app, side, GALLERY_TILE, GALLERY_COLUMNS);
}

static TuiLayout lay_out(const TuiApp *app, TuiDetailPane pane, uint32_t item)
{
    const TuiBox body = tui_app_body(app);
    const bool side_first =
        tui_item_has_scene(app->pool, item) && (pane.map || tui_layout_is_roomy(app, body));
    TuiLayout layout = side_first != app->options.swapped ? tui_layout_for_side(app, body)
                                                          : tui_layout_for_patch(app, body, item);

    /* Classes that lie under a gallery get the rows that it leaves. */
    if (!shows_scene(app, pane, item) && layout.legend.x == layout.side.x + 1) {
        const TuiThumbnailGrid grid = gallery_in(app, layout.side);
        const int spare = MAX(layout.side.height - 2 - grid.rows * grid.first.height, 0);
        layout.side.height -= spare;
        layout.legend.y -= spare;
        layout.legend.height += spare;
    }
    return layout;
}

static void draw_patch(TuiApp *app, TuiBox frame, TuiDetailPane pane)
{
    tui_paint_frame(frame, pane.blind ? TUI_NOTICE : TUI_QUIET, false);
    const TuiPictureSpec spec = tui_patch_spec(app, app->item, tui_box_inside(frame));
    tui_place_picture(app, tui_box_inside(frame), &spec, TUI_ROLE_SUBJECT);

    TuiPen title = tui_frame_title(frame);
    tui_putf(&title, pane.blind ? TUI_NOTICE : TUI_STRONG, " %s ", pane.title);
    if (app->options.contrast)
        tui_put_right(&title, TUI_ACCENT, " contrast ");

    TuiPen caption = tui_frame_caption(frame);
    const bool has_answer = fm_labels_answer(app->labels, app->item).who != NULL;
    if (!pane.blind && (app->options.guess || (pane.map && !has_answer)))
        tui_put_guess(&caption, app);
    else if (pane.answered)
        tui_put_provenance(&caption, app, app->item);
}

static void put_doubt_scale(TuiPen *pen)
{
    tui_put(pen, TUI_QUIET, " sure ");
    for (int step = 0; step < DOUBT_SWATCHES; step++)
        tui_put(pen,
                tui_style_background(tui_doubt_colour(step / (DOUBT_SWATCHES - 1.0)) & 0xffffff),
                "  ");
    tui_put(pen, TUI_QUIET, " in doubt ");
}

static TuiTint tint_of(const TuiApp *app, TuiDetailPane pane)
{
    return pane.blind ? TUI_TINT_NONE : app->options.tint;
}

static bool hides_guess(const TuiApp *app, TuiDetailPane pane)
{
    return !pane.map && !pane.answered && !app->options.guess;
}

static void draw_scene(TuiApp *app, TuiBox frame, TuiDetailPane pane)
{
    static const char *const titles[TUI_TINTS] = {"in its scene", "map by class", "map by doubt"};
    const TuiTint tint = tint_of(app, pane);
    tui_paint_frame(frame, TUI_FAINT, false);
    TuiPen title = tui_frame_title(frame), caption = tui_frame_caption(frame);
    tui_putf(&title, TUI_QUIET, " %s ", titles[tint]);
    if (tint == TUI_TINT_DOUBT)
        put_doubt_scale(&caption);

    const TuiBox box = tui_box_inside(frame);
    const TuiPictureSpec spec = tui_scene_spec(app, app->item, box, app->options.zoom);
    if (tint == TUI_TINT_NONE)
        tui_place_picture(app, box, &spec, TUI_ROLE_CONTEXT);
    else
        tui_canvas_place(app->canvas, box,
                         tui_tinted_request(app, spec, tint, hides_guess(app, pane)),
                         TUI_ROLE_CONTEXT);
}

GArray *tui_latest_answers(const TuiApp *app, size_t wanted)
{
    size_t count;
    const FmObservation *observations = fm_labels_observations(app->labels, &count);
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    while (count-- > 0 && items->len < wanted) {
        const uint32_t item = observations[count].item;
        const char *who = fm_labels_answer(app->labels, item).who;
        if (item != app->item && g_strcmp0(who, fm_session_annotator(app->session)) == 0)
            g_array_append_val(items, item);
    }
    return items;
}

static void draw_gallery(TuiApp *app, TuiBox box, const char *heading, const GArray *items)
{
    const TuiThumbnailGrid grid = gallery_in(app, box);
    TuiPen pen = tui_pen(box, 0);
    pen.x = grid.first.x + 1;
    if (items->len > 0)
        tui_put(&pen, TUI_QUIET, heading);
    tui_draw_gallery(app, grid, items);
}

/* Returns how many there are. */
static size_t draw_latest(TuiApp *app, TuiBox box)
{
    g_autoptr(GArray) items =
        tui_latest_answers(app, tui_thumbnails_capacity(gallery_in(app, box)));
    draw_gallery(app, box, "your latest answers", items);
    return items->len;
}

static size_t draw_similar(TuiApp *app, TuiBox box)
{
    g_autoptr(GArray) items =
        fm_review_similar(app->session, app->item, tui_thumbnails_capacity(gallery_in(app, box)));
    draw_gallery(app, box, "most similar labeled", items);
    return items->len;
}

static void draw_side(TuiApp *app, TuiBox side, TuiDetailPane pane)
{
    const bool similar = shows_similar(app, pane);
    if (shows_scene(app, pane, app->item)) {
        draw_scene(app, side, pane);
    } else if ((similar ? draw_similar : draw_latest)(app, side) == 0) {
        tui_paint_frame(side, TUI_FAINT, false);
        tui_paint_notice(tui_box_inside(side), TUI_QUIET,
                         similar ? "No labeled item to compare with yet."
                                 : "Your latest answers will show here.");
    }
}

static bool uses_spare(const TuiApp *app, TuiDetailPane pane, const TuiLayout *layout,
                       uint32_t item)
{
    return layout->spare.height > 0 && (shows_scene(app, pane, item) || shows_similar(app, pane));
}

void tui_draw_pane(TuiApp *app, TuiDetailPane pane)
{
    const TuiLayout layout = lay_out(app, pane, app->item);
    draw_patch(app, layout.patch, pane);
    if (uses_spare(app, pane, &layout, app->item))
        draw_latest(app, layout.spare);
    draw_side(app, layout.side, pane);
    tui_draw_legend(app, layout.legend);
}

/* The answer will change the tint, but little: most parts of the picture will be ready. */
static void prefetch_scene(TuiApp *app, TuiDetailPane pane, uint32_t item, TuiBox box)
{
    const TuiPictureSpec spec = tui_scene_spec(app, item, box, app->options.zoom);
    const TuiTint tint = tint_of(app, pane);
    g_autoptr(GBytes) request =
        tint == TUI_TINT_NONE ? tui_request_new(&spec, NULL)
                              : tui_tinted_request_new(app, spec, tint, hides_guess(app, pane));
    tui_render_queue_add(app->queue, request, TUI_PRIORITY_PREFETCH);
}

void tui_pane_prefetch(TuiApp *app, TuiDetailPane pane, uint32_t item)
{
    const TuiLayout layout = lay_out(app, pane, item);
    const TuiPictureSpec spec = tui_patch_spec(app, item, tui_box_inside(layout.patch));
    tui_prefetch_picture(app, &spec);
    if (uses_spare(app, pane, &layout, item))
        tui_prefetch_thumbnail(app, gallery_in(app, layout.spare), app->item);
    if (shows_scene(app, pane, item))
        prefetch_scene(app, pane, item, tui_box_inside(layout.side));
    else
        tui_prefetch_thumbnail(app, gallery_in(app, layout.side), app->item);
}

static FmRect window_at(const TuiApp *app, TuiDetailPane pane, int zoom)
{
    const TuiBox box = tui_box_inside(lay_out(app, pane, app->item).side);
    return tui_scene_spec(app, app->item, box, zoom).window;
}

void tui_pane_widen(TuiApp *app, TuiDetailPane pane)
{
    const FmSource *scene = tui_source_of(app->pool, app->item);
    const FmRect wider = window_at(app, pane, app->options.zoom - 1);
    if (wider.width == scene->width && wider.height == scene->height)
        app->options.zoom--;
}

static void zoom(TuiApp *app, TuiDetailPane pane, int step)
{
    const FmRect now = window_at(app, pane, app->options.zoom);
    const FmRect then = window_at(app, pane, app->options.zoom + step);
    /* A zoom that was set on another scene may lie past this one's limit. */
    if (now.width != then.width || now.height != then.height || step * app->options.zoom < 0)
        app->options.zoom += step;
}

bool tui_pane_act(TuiApp *app, TuiDetailPane pane, TuiAction action)
{
    const bool on_scene =
        action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT || action == TUI_DO_TINT;
    const bool telling =
        action == TUI_DO_TINT || action == TUI_DO_GUESS || action == TUI_DO_SIMILAR;
    if (pane.blind && telling) {
        tui_app_message(app, TUI_TONE_PLAIN, "this answer is blind");
    } else if (!on_scene) {
        return false;
    } else if (!tui_item_has_scene(app->pool, app->item)) {
        tui_app_message(app, TUI_TONE_PLAIN, "this item is not part of a scene");
    } else {
        app->options.similar = false;
        if (action == TUI_DO_TINT)
            app->options.tint = (app->options.tint + 1) % TUI_TINTS;
        else
            zoom(app, pane, action == TUI_DO_ZOOM_IN ? 1 : -1);
    }
    return true;
}
