#include "tui/parts/desk.h"

#include "session/review_lists.h"
#include "tui/parts/caption.h"
#include "tui/parts/framing.h"
#include "tui/parts/lattice.h"
#include "tui/parts/layout.h"
#include "tui/parts/legend.h"
#include "tui/parts/sheet.h"
#include "tui/parts/tint.h"

enum {
    GALLERY_TILE = 11,
    GALLERY_COLUMNS = 3,
    DOUBT_SWATCHES = 5,
};

static bool shows_similar(const TuiApp *app, TuiDesk desk)
{
    return app->looks.similar && !desk.blind && !desk.map;
}

static bool shows_scene(const TuiApp *app, TuiDesk desk, uint32_t item)
{
    return tui_item_has_scene(app->pool, item) && !shows_similar(app, desk);
}

static TuiSheet gallery_in(const TuiApp *app, TuiBox side)
{
    tui_box_take_top(&side, 1);
    return tui_sheet_in(app, side, GALLERY_TILE, GALLERY_COLUMNS);
}

static TuiLayout lay_out(const TuiApp *app, TuiDesk desk, uint32_t item)
{
    const TuiBox body = tui_app_body(app);
    const bool side_first =
        tui_item_has_scene(app->pool, item) && (desk.map || tui_layout_is_roomy(app, body));
    TuiLayout layout = side_first != app->looks.swapped ? tui_layout_for_side(app, body)
                                                        : tui_layout_for_patch(app, body, item);

    /* Classes that lie under a gallery get the rows that it leaves. */
    if (!shows_scene(app, desk, item) && layout.legend.x == layout.side.x + 1) {
        const TuiSheet sheet = gallery_in(app, layout.side);
        const int spare = MAX(layout.side.height - 2 - sheet.rows * sheet.first.height, 0);
        layout.side.height -= spare;
        layout.legend.y -= spare;
        layout.legend.height += spare;
    }
    return layout;
}

static void draw_patch(TuiApp *app, TuiBox frame, TuiDesk desk)
{
    tui_paint_frame(frame, desk.blind ? TUI_NOTICE : TUI_QUIET, false);
    const TuiShot shot = tui_frame_patch(app, app->item, tui_box_inside(frame));
    tui_place_shot(app, tui_box_inside(frame), &shot, TUI_ROLE_SUBJECT);

    TuiPen title = tui_frame_title(frame);
    tui_putf(&title, desk.blind ? TUI_NOTICE : TUI_STRONG, " %s ", desk.title);
    if (app->looks.contrast)
        tui_put_right(&title, TUI_ACCENT, " contrast ");

    TuiPen caption = tui_frame_caption(frame);
    const bool has_answer = fm_labels_answer(app->labels, app->item).who != NULL;
    if (!desk.blind && (app->looks.guess || (desk.map && !has_answer)))
        tui_put_guess(&caption, app);
    else if (desk.answered)
        tui_put_provenance(&caption, app, app->item);
}

static void put_doubt_scale(TuiPen *pen)
{
    tui_put(pen, TUI_QUIET, " sure ");
    for (int step = 0; step < DOUBT_SWATCHES; step++)
        tui_put(pen, tui_style_paper(tui_doubt_colour(step / (DOUBT_SWATCHES - 1.0)) & 0xffffff),
                "  ");
    tui_put(pen, TUI_QUIET, " in doubt ");
}

static TuiTint tint_of(const TuiApp *app, TuiDesk desk)
{
    return desk.blind ? TUI_TINT_NONE : app->looks.tint;
}

static bool is_discreet(const TuiApp *app, TuiDesk desk)
{
    return !desk.map && !desk.answered && !app->looks.guess;
}

static void draw_scene(TuiApp *app, TuiBox frame, TuiDesk desk)
{
    static const char *const titles[TUI_TINTS] = {"in its scene", "map by class", "map by doubt"};
    const TuiTint tint = tint_of(app, desk);
    tui_paint_frame(frame, TUI_FAINT, false);
    TuiPen title = tui_frame_title(frame), caption = tui_frame_caption(frame);
    tui_putf(&title, TUI_QUIET, " %s ", titles[tint]);
    if (tint == TUI_TINT_DOUBT)
        put_doubt_scale(&caption);

    const TuiBox box = tui_box_inside(frame);
    const TuiShot shot = tui_frame_scene(app, app->item, box, app->looks.zoom);
    if (tint == TUI_TINT_NONE)
        tui_place_shot(app, box, &shot, TUI_ROLE_CONTEXT);
    else
        tui_canvas_place(app->canvas, box,
                         tui_tinted_order(app, shot, tint, is_discreet(app, desk)),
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
    const TuiSheet sheet = gallery_in(app, box);
    TuiPen pen = tui_pen(box, 0);
    pen.x = sheet.first.x + 1;
    if (items->len > 0)
        tui_put(&pen, TUI_QUIET, heading);
    tui_draw_gallery(app, sheet, items);
}

/* Returns how many there are. */
static size_t draw_latest(TuiApp *app, TuiBox box)
{
    g_autoptr(GArray) items = tui_latest_answers(app, tui_sheet_capacity(gallery_in(app, box)));
    draw_gallery(app, box, "your latest answers", items);
    return items->len;
}

static size_t draw_similar(TuiApp *app, TuiBox box)
{
    g_autoptr(GArray) items =
        fm_review_similar(app->session, app->item, tui_sheet_capacity(gallery_in(app, box)));
    draw_gallery(app, box, "most similar labeled", items);
    return items->len;
}

static void draw_side(TuiApp *app, TuiBox side, TuiDesk desk)
{
    const bool similar = shows_similar(app, desk);
    if (shows_scene(app, desk, app->item)) {
        draw_scene(app, side, desk);
    } else if ((similar ? draw_similar : draw_latest)(app, side) == 0) {
        tui_paint_frame(side, TUI_FAINT, false);
        tui_paint_notice(tui_box_inside(side), TUI_QUIET,
                         similar ? "No labeled item to compare with yet."
                                 : "Your latest answers will show here.");
    }
}

static bool uses_spare(const TuiApp *app, TuiDesk desk, const TuiLayout *layout, uint32_t item)
{
    return layout->spare.height > 0 && (shows_scene(app, desk, item) || shows_similar(app, desk));
}

void tui_draw_desk(TuiApp *app, TuiDesk desk)
{
    const TuiLayout layout = lay_out(app, desk, app->item);
    draw_patch(app, layout.patch, desk);
    if (uses_spare(app, desk, &layout, app->item))
        draw_latest(app, layout.spare);
    draw_side(app, layout.side, desk);
    tui_draw_legend(app, layout.legend);
}

/* The answer will change the tint, but little: most parts of the picture will be ready. */
static void prepare_scene(TuiApp *app, TuiDesk desk, uint32_t item, TuiBox box)
{
    const TuiShot shot = tui_frame_scene(app, item, box, app->looks.zoom);
    const TuiTint tint = tint_of(app, desk);
    g_autoptr(GBytes) order = tint == TUI_TINT_NONE
                                  ? tui_order_new(&shot, NULL)
                                  : tui_tinted_order_new(app, shot, tint, is_discreet(app, desk));
    tui_darkroom_order(app->darkroom, order, TUI_WANTED_SOON);
}

void tui_desk_prepare(TuiApp *app, TuiDesk desk, uint32_t item)
{
    const TuiLayout layout = lay_out(app, desk, item);
    const TuiShot shot = tui_frame_patch(app, item, tui_box_inside(layout.patch));
    tui_prepare_shot(app, &shot);
    if (uses_spare(app, desk, &layout, item))
        tui_prepare_tile(app, gallery_in(app, layout.spare), app->item);
    if (shows_scene(app, desk, item))
        prepare_scene(app, desk, item, tui_box_inside(layout.side));
    else
        tui_prepare_tile(app, gallery_in(app, layout.side), app->item);
}

static FmRect window_at(const TuiApp *app, TuiDesk desk, int zoom)
{
    const TuiBox box = tui_box_inside(lay_out(app, desk, app->item).side);
    return tui_frame_scene(app, app->item, box, zoom).window;
}

void tui_desk_widen(TuiApp *app, TuiDesk desk)
{
    const FmSource *scene = tui_source_of(app->pool, app->item);
    const FmRect wider = window_at(app, desk, app->looks.zoom - 1);
    if (wider.width == scene->width && wider.height == scene->height)
        app->looks.zoom--;
}

static void zoom(TuiApp *app, TuiDesk desk, int step)
{
    const FmRect now = window_at(app, desk, app->looks.zoom);
    const FmRect then = window_at(app, desk, app->looks.zoom + step);
    /* A zoom that was set on another scene may lie past this one's limit. */
    if (now.width != then.width || now.height != then.height || step * app->looks.zoom < 0)
        app->looks.zoom += step;
}

bool tui_desk_act(TuiApp *app, TuiDesk desk, TuiAction action)
{
    const bool on_scene =
        action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT || action == TUI_DO_TINT;
    const bool telling =
        action == TUI_DO_TINT || action == TUI_DO_GUESS || action == TUI_DO_SIMILAR;
    if (desk.blind && telling) {
        tui_app_say(app, TUI_TONE_PLAIN, "this answer is blind");
    } else if (!on_scene) {
        return false;
    } else if (!tui_item_has_scene(app->pool, app->item)) {
        tui_app_say(app, TUI_TONE_PLAIN, "this item is not part of a scene");
    } else {
        app->looks.similar = false;
        if (action == TUI_DO_TINT)
            app->looks.tint = (app->looks.tint + 1) % TUI_TINTS;
        else
            zoom(app, desk, action == TUI_DO_ZOOM_IN ? 1 : -1);
    }
    return true;
}
