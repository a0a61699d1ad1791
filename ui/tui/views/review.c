/* Review: a grid of answered items, any of which can be changed. The list keeps its order while it
 * is worked on, so that a corrected item does not jump away. */
#include "base/text.h"
#include "session/review_lists.h"
#include "tui/views/app.h"
#include "tui/widgets/thumbnail_grid.h"

enum {
    ASIDE_COLUMN = 18
};

static const struct {
    const char *name, *if_empty;
} orders[] = {
    [FM_REVIEW_RECENT] = {"recent", "No labels yet."},
    [FM_REVIEW_BY_CLASS] = {"by class", "No labels yet."},
    [FM_REVIEW_DOUBTFUL] = {"doubtful", "No labels yet."},
    [FM_REVIEW_SKIPPED] = {"skipped", "Nothing has been skipped."},
    [FM_REVIEW_CONFLICTS] = {"conflicts",
                             "No second opinion differs.\n@ asks for one on any label."},
};

typedef struct {
    FmReviewOrder order;
    GArray *items;
    size_t cursor;
    int zoom;
    bool close_up;
} Review;

static const TuiDetailPane pane = {"close-up", .answered = true};

static TuiThumbnailGrid grid_of(const TuiApp *app)
{
    const Review *review = app->state;
    return tui_thumbnails_zoomed(&app->display, review->zoom);
}

static uint32_t item_at(const Review *review, size_t index)
{
    return index < review->items->len ? g_array_index(review->items, uint32_t, index) : FM_NO_ITEM;
}

static void put_cursor(TuiApp *app, size_t cursor)
{
    Review *review = app->state;
    const size_t page = tui_thumbnails_capacity(grid_of(app));
    const bool in_sight = !review->close_up && cursor / page == review->cursor / page;
    review->cursor = cursor;
    (in_sight ? tui_app_select : tui_app_show)(app, item_at(review, cursor));
}

static void close_review(TuiApp *app)
{
    Review *review = app->state;
    g_clear_pointer(&review->items, g_array_unref);
}

static void load(TuiApp *app)
{
    Review *review = app->state;
    close_review(app);
    review->items = fm_review_list(app->session, review->order);
    review->cursor = 0;
    review->close_up = false;
    tui_app_show(app, item_at(review, 0));
}

static void pick(TuiApp *app, uint32_t item)
{
    const Review *review = app->state;
    for (size_t i = 0; i < review->items->len; i++)
        if (item_at(review, i) == item)
            put_cursor(app, i);
}

static void update(TuiApp *app, uint32_t focus)
{
    const Review *review = app->state;
    if (!review->items || review->items->len == 0)
        load(app);
    if (focus != FM_NO_ITEM) {
        tui_seen_restart(&app->guard);
        pick(app, focus);
    }
}

static void answer(TuiApp *app, TuiAnswer given)
{
    const Review *review = app->state;
    if (!tui_app_correct(app, given))
        return;
    /* These lists are queues of work; the others are browsed. */
    const bool queue = review->order != FM_REVIEW_RECENT && review->order != FM_REVIEW_BY_CLASS;
    tui_seen_restart(&app->guard);
    if (queue && review->cursor + 1 < review->items->len)
        put_cursor(app, review->cursor + 1);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Review *review = app->state;
    const bool zooming = action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT;
    if (action == TUI_DO_MOVE || action == TUI_DO_TURN_PAGE) {
        const TuiThumbnailGrid grid =
            review->close_up ? (TuiThumbnailGrid){.columns = 1, .rows = 1} : grid_of(app);
        put_cursor(app, tui_thumbnails_move(grid, review->cursor, review->items->len, key));
    } else if (action == TUI_DO_CYCLE) {
        const size_t count = G_N_ELEMENTS(orders);
        review->order =
            (FmReviewOrder)((review->order + (key == TUI_KEY_TAB ? 1 : count - 1)) % count);
        load(app);
    } else if ((action == TUI_DO_SUBMIT && tui_prompt_is_idle(&app->prompt)) ||
               (key == TUI_KEY_ESCAPE && review->close_up)) {
        review->close_up = !review->close_up && app->item != FM_NO_ITEM;
    } else if (action == TUI_DO_SIMILAR && !review->close_up) {
        review->close_up = app->display.options.similar = app->item != FM_NO_ITEM;
    } else if (zooming && !review->close_up) {
        tui_thumbnails_zoom(&app->display, action, &review->zoom);
        tui_seen_restart(&app->guard);
    } else {
        return tui_app_pane_act(app, pane, action);
    }
    return true;
}

static void draw_heading(const Review *review, TuiPen pen)
{
    for (FmReviewOrder order = 0; order < G_N_ELEMENTS(orders); order++)
        tui_putf(&pen, order == review->order ? TUI_CHOSEN : TUI_QUIET, " %s ", orders[order].name);
    if (review->items->len > 0) {
        g_autofree char *place = g_strdup_printf("%s of %s", fm_text_count(review->cursor + 1).text,
                                                 fm_text_count(review->items->len).text);
        tui_put_right(&pen, TUI_QUIET, place);
    }
}

/* Beside the prompt, while that is empty: the guess, or what the caption does not say. */
static void draw_aside(TuiApp *app, TuiPen pen)
{
    g_autoptr(GArray) opinions = fm_labels_opinions(app->labels, app->item);
    const char *who = fm_labels_answer(app->labels, app->item).who;
    if (app->display.options.guess)
        tui_put_guess(&pen, app->session, app->item);
    else if (opinions->len > 0 || fm_labels_awaits_opinion(app->labels, app->item) ||
             (who && !g_str_equal(who, fm_session_annotator(app->session))))
        tui_put_provenance(&pen, app->labels, app->item);
}

static void draw(TuiApp *app, TuiBox body)
{
    const Review *review = app->state;
    if (review->close_up) {
        tui_draw_pane(tui_app_pane(app, pane));
        return;
    }
    const TuiBox lines = tui_box_indented(body);
    draw_heading(review, tui_pen(lines, 0));
    if (review->items->len == 0) {
        tui_paint_notice(body, TUI_QUIET, orders[review->order].if_empty);
        return;
    }
    const TuiThumbnailGrid grid = grid_of(app);
    const size_t page = tui_thumbnails_capacity(grid), first = review->cursor / page * page;
    for (size_t i = first; i < MIN(first + page, review->items->len); i++) {
        const bool chosen = i == review->cursor;
        const TuiThumbnail tile = {item_at(review, i), chosen ? TUI_ROLE_SUBJECT : TUI_ROLE_CONTEXT,
                                   chosen, false};
        TuiPen caption = tui_draw_thumbnail(&app->display, grid, i - first, tile);
        tui_put_label(&caption, app->labels, fm_labels_answer(app->labels, tile.item).label);
    }
    tui_put_class_keys(tui_pen(lines, lines.height - 1), &app->legend);
    if (tui_prompt_is_idle(&app->prompt) && app->tone != TUI_TONE_FAILURE)
        draw_aside(
            app, (TuiPen){ASIDE_COLUMN, app->display.size.height - 2, app->display.size.width - 1});
}

static bool prefetch(TuiApp *app, G_GNUC_UNUSED size_t rank)
{
    const Review *review = app->state;
    const TuiThumbnailGrid grid = grid_of(app);
    const size_t page = tui_thumbnails_capacity(grid), next = (review->cursor / page + 1) * page;
    if (review->close_up && item_at(review, review->cursor + 1) != FM_NO_ITEM)
        tui_pane_prefetch(tui_app_pane(app, pane), item_at(review, review->cursor + 1));
    for (size_t i = next; i < MIN(next + page, review->items->len); i++)
        tui_prefetch_thumbnail(&app->display, grid, item_at(review, i));
    return false;
}

const TuiView tui_review_view = {
    .id = TUI_VIEW_REVIEW,
    .title = "review",
    .prompt = "change to",
    .state_size = sizeof(Review),
    .update = update,
    .close = close_review,
    .draw = draw,
    .act = act,
    .pick = pick,
    .answer = answer,
    .prefetch = prefetch,
};
