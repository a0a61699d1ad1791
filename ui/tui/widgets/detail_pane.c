#include "tui/widgets/detail_pane.h"

#include "base/text.h"
#include "pool/item_geometry.h"
#include "pool/view/composite.h"
#include "session/review_lists.h"
#include "tui/widgets/pane_layout.h"
#include "tui/widgets/thumbnail_grid.h"

enum {
    GALLERY_TILE = 11,
    GALLERY_COLUMNS = 3,
    DOUBT_SWATCHES = 5,
};

static bool shows_similar(TuiDetailPane pane)
{
    return pane.display->options.similar && !pane.blind && !pane.map;
}

static bool shows_scene(TuiDetailPane pane, uint32_t item)
{
    return tui_item_has_scene(pane.display->pool, item) && !shows_similar(pane);
}

static TuiThumbnailGrid gallery_in(TuiDetailPane pane, TuiBox side)
{
    tui_box_take_top(&side, 1);
    return tui_thumbnails_in(pane.display, side, GALLERY_TILE, GALLERY_COLUMNS);
}

static TuiLayout lay_out(TuiDetailPane pane, uint32_t item)
{
    const TuiBox body = tui_display_body(pane.display);
    const bool side_first = tui_item_has_scene(pane.display->pool, item) &&
                            (pane.map || tui_layout_is_roomy(pane.display, body));
    TuiLayout layout = side_first != pane.display->options.swapped
                           ? tui_layout_for_side(pane.display, pane.legend, body)
                           : tui_layout_for_patch(pane.display, pane.legend, body, item);

    /* Classes that lie under a gallery get the rows that it leaves. */
    if (!shows_scene(pane, item) && layout.legend.x == layout.side.x + 1) {
        const TuiThumbnailGrid grid = gallery_in(pane, layout.side);
        const int spare = MAX(layout.side.height - 2 - grid.rows * grid.first.height, 0);
        layout.side.height -= spare;
        layout.legend.y -= spare;
        layout.legend.height += spare;
    }
    return layout;
}

static void draw_patch(TuiDetailPane pane, TuiBox frame)
{
    tui_paint_frame(frame, pane.blind ? TUI_NOTICE : TUI_QUIET, false);
    const TuiPictureSpec spec = (pane.display->point.width ? tui_point_spec : tui_patch_spec)(
        pane.display, pane.item, tui_box_inside(frame));
    tui_place_picture(pane.display, tui_box_inside(frame), &spec, TUI_ROLE_SUBJECT);

    TuiPen title = tui_frame_title(frame);
    tui_putf(&title, pane.blind ? TUI_NOTICE : TUI_STRONG, " %s ", pane.title);
    if (pane.display->options.contrast)
        tui_put_right(&title, TUI_ACCENT, " contrast ");
    const char *composite =
        fm_pool_composite(pane.display->pool, pane.display->options.composite).name;
    g_autofree char *padded = composite ? g_strdup_printf(" %s ", composite) : NULL;
    if (padded)
        tui_put_right(&title, TUI_ACCENT, padded);

    TuiPen caption = tui_frame_caption(frame);
    const bool has_answer = fm_labels_answer(pane.legend->labels, pane.item).who != NULL;
    if (!pane.blind && (pane.display->options.guess || (pane.map && !has_answer)))
        tui_put_guess(&caption, pane.session, pane.item);
    else if (pane.answered)
        tui_put_provenance(&caption, pane.legend->labels, pane.item);
    else if (pane.display->point.width)
        tui_put(&caption, TUI_NOTICE, " what is at the marked point? ");
    else if (fm_pool_region_size(pane.display->pool))
        tui_putf(&caption, TUI_QUIET, " , %s outline %s",
                 pane.display->options.unmarked ? "show" : "hide", pane.blind ? "" : "  | split ");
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

static TuiTint tint_of(TuiDetailPane pane)
{
    return pane.blind ? TUI_TINT_NONE : pane.display->options.tint;
}

static TuiPictureSpec scene_spec(TuiDetailPane pane, uint32_t item, int zoom)
{
    const TuiBox box = tui_box_inside(lay_out(pane, item).side);
    TuiPictureSpec spec = tui_scene_spec(pane.display, pane.map ? pane.centre : item, box, zoom);
    spec.item = item;
    spec.mark = pane.display->point.width ? spec.mark : fm_pool_item_box(pane.display->pool, item);
    return spec;
}

TuiPictureSpec tui_pane_scene(TuiDetailPane pane)
{
    return scene_spec(pane, pane.item, pane.display->options.zoom);
}

/* NULL for a prefetch that would take too long. */
static GBytes *scene_request(TuiDetailPane pane, uint32_t item, bool is_prefetch)
{
    const TuiPictureSpec spec = scene_spec(pane, item, pane.display->options.zoom);
    const TuiMapStyle style = {
        .session = pane.session,
        .display = pane.display,
        .tint = tint_of(pane),
        .outlines_item = fm_pool_region_size(pane.display->pool) > 0,
        .hides_guess = !pane.map && !pane.answered && !pane.display->options.guess,
        .is_prefetch = is_prefetch,
    };
    return style.tint == TUI_TINT_NONE && !pane.map
               ? tui_request_new(&spec, NULL)
               : tui_live_map_request(pane.live_map, spec, style);
}

static void draw_scene(TuiDetailPane pane, TuiBox frame)
{
    static const char *const titles[TUI_TINTS] = {"in its scene", "map by class", "map by doubt"};
    const TuiTint tint = tint_of(pane);
    tui_paint_frame(frame, TUI_FAINT, false);
    TuiPen title = tui_frame_title(frame), caption = tui_frame_caption(frame);
    tui_putf(&title, TUI_QUIET, " %s ", titles[tint]);
    GHashTable *stroke = pane.display->stroke.items;
    if (stroke)
        tui_putf(&caption, TUI_NOTICE, " stroke over %s: give a class, or Esc ",
                 fm_text_count(g_hash_table_size(stroke)).text);
    else if (tint == TUI_TINT_DOUBT)
        put_doubt_scale(&caption);

    g_autoptr(GBytes) request = scene_request(pane, pane.item, false);
    tui_canvas_place(pane.display->canvas, tui_box_inside(frame), request,
                     stroke ? TUI_ROLE_SUBJECT : TUI_ROLE_CONTEXT);
}

GArray *tui_latest_answers(TuiDetailPane pane, size_t wanted)
{
    size_t count;
    const FmObservation *observations = fm_labels_observations(pane.legend->labels, &count);
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    while (count-- > 0 && items->len < wanted) {
        const uint32_t item = observations[count].item;
        const char *who = fm_labels_answer(pane.legend->labels, item).who;
        if (item != pane.item && g_strcmp0(who, fm_session_annotator(pane.session)) == 0)
            g_array_append_val(items, item);
    }
    return items;
}

static void draw_gallery(TuiDetailPane pane, TuiBox box, const char *heading, const GArray *items)
{
    const TuiThumbnailGrid grid = gallery_in(pane, box);
    TuiPen pen = tui_pen(box, 0);
    pen.x = grid.first.x + 1;
    if (items->len > 0)
        tui_put(&pen, TUI_QUIET, heading);
    tui_draw_gallery(pane.display, pane.legend->labels, grid, items);
}

/* Returns how many there are. */
static size_t draw_latest(TuiDetailPane pane, TuiBox box)
{
    g_autoptr(GArray) items =
        tui_latest_answers(pane, tui_thumbnails_capacity(gallery_in(pane, box)));
    draw_gallery(pane, box, "your latest answers", items);
    return items->len;
}

static size_t draw_similar(TuiDetailPane pane, TuiBox box)
{
    g_autoptr(GArray) items =
        fm_review_similar(pane.session, pane.item, tui_thumbnails_capacity(gallery_in(pane, box)));
    draw_gallery(pane, box, "most similar labeled", items);
    return items->len;
}

static void draw_side(TuiDetailPane pane, TuiBox side)
{
    const bool similar = shows_similar(pane);
    if (pane.display->options.spectrum && !similar) {
        tui_draw_spectrum(&pane.display->spectra, pane.display->pool,
                          pane.blind ? NULL : pane.legend->labels, pane.item, side);
    } else if (shows_scene(pane, pane.item)) {
        draw_scene(pane, side);
    } else if ((similar ? draw_similar : draw_latest)(pane, side) == 0) {
        tui_paint_frame(side, TUI_FAINT, false);
        tui_paint_notice(tui_box_inside(side), TUI_QUIET,
                         similar ? "No labeled item to compare with yet."
                                 : "Your latest answers will show here.");
    }
}

static bool uses_spare(TuiDetailPane pane, const TuiLayout *layout, uint32_t item)
{
    return layout->spare.height > 0 && (shows_scene(pane, item) || shows_similar(pane));
}

void tui_draw_pane(TuiDetailPane pane)
{
    const TuiLayout layout = lay_out(pane, pane.item);
    draw_patch(pane, layout.patch);
    if (uses_spare(pane, &layout, pane.item))
        draw_latest(pane, layout.spare);
    draw_side(pane, layout.side);
    tui_draw_legend(pane.legend, layout.legend);
}

void tui_pane_prefetch(TuiDetailPane pane, uint32_t item)
{
    const TuiLayout layout = lay_out(pane, item);
    const TuiPictureSpec spec = tui_patch_spec(pane.display, item, tui_box_inside(layout.patch));
    tui_prefetch_picture(pane.display, &spec);
    if (uses_spare(pane, &layout, item))
        tui_prefetch_thumbnail(pane.display, gallery_in(pane, layout.spare), pane.item);
    if (shows_scene(pane, item)) {
        /* The answer will change the tint, but little: most blocks of the picture will be ready. */
        g_autoptr(GBytes) request = scene_request(pane, item, true);
        if (request)
            tui_render_queue_add(pane.display->queue, request, TUI_PRIORITY_PREFETCH);
    } else {
        tui_prefetch_thumbnail(pane.display, gallery_in(pane, layout.side), pane.item);
    }
}

static FmRect window_at(TuiDetailPane pane, int zoom)
{
    return scene_spec(pane, pane.item, zoom).window;
}

void tui_pane_widen(TuiDetailPane pane)
{
    const FmSource *scene = tui_source_of(pane.display->pool, pane.item);
    for (int zoom = -1; zoom >= (scene->regions ? -3 : -1); zoom--) {
        const FmRect wider = window_at(pane, zoom);
        if (wider.width == scene->width && wider.height == scene->height) {
            pane.display->options.zoom = zoom;
            return;
        }
    }
}

void tui_pane_zoom(TuiDetailPane pane, int step)
{
    const FmRect now = window_at(pane, pane.display->options.zoom);
    const FmRect then = window_at(pane, pane.display->options.zoom + step);
    /* A zoom that was set on another scene may lie past this one's limit. */
    if (now.width != then.width || now.height != then.height ||
        step * pane.display->options.zoom < 0)
        pane.display->options.zoom += step;
}
