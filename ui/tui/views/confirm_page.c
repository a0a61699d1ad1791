/* A page of items that are predicted as one class. The annotator strikes out the wrong ones, or
 * puts them right, and accepts the rest in one step. Each mark is saved as it is made, and what the
 * page shows of it is read from the label state.
 *
 * "More like this" is such a page of the items most like an example, for a class that is asked for.
 */
#include "base/text.h"
#include "session/class_edits.h"
#include "session/more_like.h"
#include "session/review_lists.h"
#include "tui/views/app.h"
#include "tui/widgets/thumbnail_grid.h"

enum {
    LEAST_LIKE_PAGE = 20 /* thumbnails: with fewer, it starts zoomed out */
};

typedef struct {
    int32_t class_id;
    GArray *items;         /* uint32_t */
    size_t revision;       /* when the page was turned to */
    TuiThumbnailGrid grid; /* that the items were fitted to */
    size_t cursor;
    int zoom;
    float *example;  /* its vector; NULL on a page of predictions */
    GArray *offered; /* the items of the pages before */
} Page;

typedef enum {
    MARK_NONE,
    MARK_STRUCK,
    MARK_ANSWERED, /* by anyone */
} Mark;

static TuiThumbnailGrid grid_of(const TuiApp *app)
{
    const Page *page = app->state;
    return tui_thumbnails_zoomed(&app->display, page->zoom);
}

static uint32_t item_at(const Page *page, size_t index)
{
    return g_array_index(page->items, uint32_t, index);
}

/* The number of items, if it is not on the page. */
static size_t index_of(const Page *page, uint32_t item)
{
    size_t index = 0;
    while (index < page->items->len && item_at(page, index) != item)
        index++;
    return index;
}

static Mark mark_at(const TuiApp *app, size_t index)
{
    const Page *page = app->state;
    const uint32_t item = item_at(page, index);
    if (fm_labels_answer(app->labels, item).who)
        return MARK_ANSWERED;
    for (size_t i = 0; i < page->items->len; i++) /* itself, or an exact copy */
        if (fm_pool_item(app->pool, item_at(page, i))->hash ==
                fm_pool_item(app->pool, item)->hash &&
            fm_labels_is_struck(app->labels, item_at(page, i), page->class_id))
            return MARK_STRUCK;
    return MARK_NONE;
}

static size_t count_marks(const TuiApp *app, Mark mark)
{
    const Page *page = app->state;
    size_t count = 0;
    for (size_t i = 0; i < page->items->len; i++)
        count += mark_at(app, i) == mark;
    return count;
}

/* Fills the grid and no more, since only what is in sight can be accepted. The items on the page
 * stay as far as there is room, the marked ones longest. All must then be seen anew. */
static void fit(TuiApp *app)
{
    Page *page = app->state;
    page->grid = grid_of(app);
    const size_t capacity = tui_thumbnails_capacity(page->grid);
    for (guint i = page->items->len; i-- > 0 && page->items->len > capacity;)
        if (mark_at(app, i) == MARK_NONE)
            g_array_remove_index(page->items, i);
    g_array_set_size(page->items, (guint)MIN(page->items->len, capacity));

    g_autoptr(GArray) offered =
        page->example
            ? fm_more_like(app->session, page->example, page->class_id, page->offered, capacity)
            : fm_review_predicted(app->session, page->class_id, capacity);
    for (size_t i = 0; i < offered->len && page->items->len < capacity; i++) {
        const uint32_t item = g_array_index(offered, uint32_t, i);
        if (index_of(page, item) == page->items->len && fm_session_claim_also(app->session, item))
            g_array_append_val(page->items, item);
    }
    page->cursor = index_of(page, app->item) < page->items->len ? index_of(page, app->item) : 0;
    tui_app_show(app, page->items->len ? item_at(page, page->cursor) : FM_NO_ITEM);
}

static void load(TuiApp *app)
{
    Page *page = app->state;
    page->revision = fm_session_revision(app->session);
    g_array_append_vals(page->offered, page->items->data, page->items->len);
    g_array_set_size(page->items, 0);
    fm_session_claim(app->session, FM_NO_ITEM);
    app->item = FM_NO_ITEM;
    fit(app);
}

static void turn_to_class(TuiApp *app, size_t index)
{
    Page *page = app->state;
    const size_t count = fm_labels_class_count(app->labels);
    page->class_id = count ? fm_labels_class_at(app->labels, index % count)->id : FM_NO_CLASS;
    load(app);
}

static void put_cursor(TuiApp *app, size_t cursor)
{
    Page *page = app->state;
    page->cursor = cursor;
    app->item = item_at(page, cursor);
}

static bool has_example(TuiApp *app)
{
    const bool blind = app->view && (app->view->id == TUI_VIEW_AUDIT ||
                                     (app->view->id == TUI_VIEW_LABEL && app->item != FM_NO_ITEM &&
                                      fm_labels_answer(app->labels, app->item).label >= 0));
    if (blind || (app->item == FM_NO_ITEM && !app->example))
        tui_app_message(app, TUI_TONE_PLAIN, blind ? "this answer is blind" : "no item is on show");
    return !blind && (app->item != FM_NO_ITEM || app->example);
}

/* The example is `item`, or else the picture that the program was started with. */
static void start_from_example(TuiApp *app, uint32_t item)
{
    Page *page = app->state;
    const FmMatrix *vectors = fm_session_vectors(app->session);
    page->example = g_steal_pointer(&app->example);
    if (!page->example) {
        page->example = g_memdup2(fm_matrix_row(vectors, item), vectors->columns * sizeof(float));
        page->class_id = MAX(fm_labels_answer(app->labels, item).label, FM_NO_CLASS);
    }
    for (int step = 0; step < 2 && tui_thumbnails_capacity(grid_of(app)) < LEAST_LIKE_PAGE; step++)
        tui_thumbnails_zoom(&app->display, TUI_DO_ZOOM_OUT, &page->zoom);
    load(app);
}

static void update(TuiApp *app, uint32_t undone)
{
    Page *page = app->state;
    if (!page->items) {
        page->items = g_array_new(false, false, sizeof(uint32_t));
        page->offered = g_array_new(false, false, sizeof(uint32_t));
        page->class_id = FM_NO_CLASS;
    }
    if (!fm_labels_class(app->labels, page->class_id))
        page->class_id = FM_NO_CLASS;
    if (app->view == &tui_like_view && !page->example)
        start_from_example(app, undone);
    else if (page->class_id == FM_NO_CLASS && !page->example)
        turn_to_class(app, 0);
    else if (index_of(page, undone) < page->items->len)
        put_cursor(app, index_of(page, undone));
    else if (undone != FM_NO_ITEM)
        load(app);
}

static void close_page(TuiApp *app)
{
    const Page *page = app->state;
    fm_session_claim(app->session, FM_NO_ITEM);
    g_array_unref(page->items);
    g_array_unref(page->offered);
    g_free(page->example);
}

/* Gives the unmarked items the class, or strikes them out, and turns the page. */
static void settle(TuiApp *app, bool accepted)
{
    const Page *page = app->state;
    GError *error = NULL;
    fm_session_refresh(app->session, NULL); /* a failure shows in the commit */
    g_autofree FmObservation *answers = g_new(FmObservation, page->items->len);
    size_t count = 0;
    for (size_t i = 0; i < page->items->len; i++)
        if (mark_at(app, i) == MARK_NONE)
            answers[count++] = (FmObservation){item_at(page, i), page->class_id};
    if (count > 0) {
        fm_session_answer_page(app->session, answers, accepted ? count : 0, answers,
                               accepted ? 0 : count, FM_REASON_REVIEW, &error);
        if (!tui_app_committed(app, error))
            return;
        tui_app_message(app, TUI_TONE_SAVED, "saved: %zu %s%s", count,
                        accepted ? "label" : "strike-out", fm_text_plural(count));
    }
    load(app);
}

static void accept(TuiApp *app)
{
    settle(app, true);
}

static void reject(TuiApp *app)
{
    settle(app, false);
}

static bool has_class(TuiApp *app)
{
    const Page *page = app->state;
    if (page->class_id == FM_NO_CLASS)
        tui_app_message(app, TUI_TONE_NOTICE, "first type the class that you are looking for");
    return page->class_id != FM_NO_CLASS;
}

static void propose(TuiApp *app, TuiKey key)
{
    const Page *page = app->state;
    if (!has_class(app))
        return;
    if (key != TUI_KEY_ENTER)
        tui_app_ask(app, reject, "strike out %zu as not %s?", count_marks(app, MARK_NONE),
                    tui_label_name(app->labels, page->class_id));
    else
        tui_app_ask(app, accept, "accept %zu as %s, with %zu put right and %zu struck out?",
                    count_marks(app, MARK_NONE), tui_label_name(app->labels, page->class_id),
                    count_marks(app, MARK_ANSWERED), count_marks(app, MARK_STRUCK));
}

/* A new class is a step of its own, so that restoring this item leaves it to the others. */
static void answer(TuiApp *app, TuiAnswer given)
{
    if (given.new_name) {
        GError *error = NULL;
        fm_classes_add(app->session, (const char *[]){given.new_name, NULL}, &error);
        if (!tui_app_committed(app, error))
            return;
        given = (TuiAnswer){.label = fm_labels_find_class(app->labels, given.new_name)->id};
    }
    Page *page = app->state;
    if (page->class_id == FM_NO_CLASS && given.label >= 0)
        page->class_id = given.label;
    else
        tui_app_correct(app, given);
}

/* Takes back the annotator's marks on the item at the cursor. If it has none, strikes it out. */
static void strike(TuiApp *app)
{
    const Page *page = app->state;
    GError *error = NULL;
    size_t restored = 0;
    if (!has_class(app))
        return;
    if (mark_at(app, page->cursor) != MARK_NONE &&
        fm_session_undo_item(app->session, app->item, page->revision, &restored, &error) &&
        restored > 0) {
        tui_app_message(app, TUI_TONE_PLAIN, "restored");
        return;
    }
    if (!error)
        fm_session_answer_page(app->session, NULL, 0, &(FmObservation){app->item, page->class_id},
                               1, FM_REASON_REVIEW, &error);
    if (tui_app_committed(app, error))
        tui_app_message(app, TUI_TONE_SAVED, "saved: not %s",
                        tui_label_name(app->labels, page->class_id));
}

static void pick(TuiApp *app, uint32_t item)
{
    const Page *page = app->state;
    if (index_of(page, item) < page->items->len) {
        put_cursor(app, index_of(page, item));
        strike(app);
    }
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Page *page = app->state;
    if (action == TUI_DO_CYCLE) {
        const size_t step = key == TUI_KEY_TAB ? 1 : fm_labels_class_count(app->labels) - 1;
        turn_to_class(app, fm_labels_class_index(app->labels, page->class_id) + step);
    } else if (action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT) {
        tui_thumbnails_zoom(&app->display, action, &page->zoom);
    } else if (action == TUI_DO_ACCEPT) {
        propose(app, key);
    } else if (action == TUI_DO_MOVE && page->items->len > 0) {
        put_cursor(app, tui_thumbnails_move(grid_of(app), page->cursor, page->items->len, key));
    } else if (action == TUI_DO_STRIKE && page->items->len > 0) {
        strike(app);
    } else {
        return false;
    }
    return true;
}

static void draw(TuiApp *app, TuiBox body)
{
    const Page *page = app->state;
    const TuiThumbnailGrid grid = grid_of(app);
    if (memcmp(&grid, &page->grid, sizeof grid) != 0)
        fit(app);

    const TuiBox lines = tui_box_indented(body);
    TuiPen pen = tui_pen(lines, 0);
    if (page->class_id == FM_NO_CLASS) {
        tui_put(&pen, TUI_PLAIN, "Which class are you looking for? Give it first.");
    } else {
        tui_put(&pen, TUI_PLAIN, "Are these all ");
        tui_put_label(&pen, app->labels, page->class_id);
        tui_put(&pen, TUI_PLAIN, " ?");
    }
    tui_put_right(&pen, TUI_QUIET, page->example ? " most alike first" : " surest first");
    if (page->items->len == 0)
        tui_paint_notice(body, TUI_QUIET,
                         page->example ? "No item is left."
                                       : "No more items are predicted as this class.");

    for (size_t i = 0; i < page->items->len; i++) {
        const Mark mark = mark_at(app, i);
        const TuiThumbnail tile = {item_at(page, i), TUI_ROLE_SUBJECT, i == page->cursor,
                                   mark == MARK_STRUCK};
        TuiPen caption = tui_draw_thumbnail(&app->display, grid, i, tile);
        if (tile.struck)
            tui_put(&caption, TUI_BAD, " struck ");
        else if (mark == MARK_ANSWERED)
            tui_put_label(&caption, app->labels, fm_labels_answer(app->labels, tile.item).label);
    }
    tui_put_class_keys(tui_pen(lines, lines.height - 1), &app->legend);
}

const TuiView tui_page_view = {
    .id = TUI_VIEW_PAGE,
    .title = "confirm a page",
    .prompt = "this one is",
    .state_size = sizeof(Page),
    .can_open = tui_app_has_predictions,
    .update = update,
    .close = close_page,
    .draw = draw,
    .act = act,
    .pick = pick,
    .answer = answer,
};

const TuiView tui_like_view = {
    .id = TUI_VIEW_LIKE,
    .title = "more like this",
    .prompt = "class",
    .state_size = sizeof(Page),
    .can_open = has_example,
    .update = update,
    .close = close_page,
    .draw = draw,
    .act = act,
    .pick = pick,
    .answer = answer,
};
