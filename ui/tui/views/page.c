/* A page of items that are predicted as one class. The annotator strikes out the wrong ones, or
 * puts them right, and accepts the page in one step. What is struck out gets no answer. */
#include "base/text.h"
#include "session/classes.h"
#include "session/review.h"
#include "tui/parts/legend.h"
#include "tui/parts/sheet.h"

typedef struct {
    int32_t class_id;
    GArray *entries;    /* FmObservation; FM_NO_CLASS for one that is struck out */
    GHashTable *struck; /* items from earlier pages of this class, which do not come back */
    size_t capacity, cursor;
    int zoom;
} Page;

static TuiSheet sheet_of(const TuiApp *app)
{
    const Page *page = app->state;
    return tui_sheet_zoomed(app, page->zoom);
}

static FmObservation *entry_at(const Page *page, size_t index)
{
    return &g_array_index(page->entries, FmObservation, index);
}

static void load(TuiApp *app)
{
    Page *page = app->state;
    page->capacity = tui_sheet_capacity(sheet_of(app));
    g_autoptr(GArray) items = fm_review_predicted(app->session, page->class_id,
                                                  page->capacity + g_hash_table_size(page->struck));
    g_array_set_size(page->entries, 0);
    fm_session_claim(app->session, FM_NO_ITEM);
    for (size_t i = 0; i < items->len && page->entries->len < page->capacity; i++) {
        const FmObservation entry = {g_array_index(items, uint32_t, i), page->class_id};
        if (!g_hash_table_contains(page->struck, GUINT_TO_POINTER(entry.item)) &&
            fm_session_claim_also(app->session, entry.item))
            g_array_append_val(page->entries, entry);
    }
    page->cursor = 0;
    tui_app_show(app, page->entries->len ? entry_at(page, 0)->item : FM_NO_ITEM);
}

static void turn_to_class(TuiApp *app, size_t index)
{
    Page *page = app->state;
    const size_t count = fm_ledger_class_count(app->ledger);
    page->class_id = count ? fm_ledger_class_at(app->ledger, index % count)->id : FM_NO_CLASS;
    g_hash_table_remove_all(page->struck);
    load(app);
}

static void update(TuiApp *app, uint32_t undone)
{
    Page *page = app->state;
    if (!page->entries) {
        page->entries = g_array_new(false, false, sizeof(FmObservation));
        page->struck = g_hash_table_new(NULL, NULL);
        page->class_id = FM_NO_CLASS;
    }
    if (!fm_ledger_class(app->ledger, page->class_id))
        turn_to_class(app, 0);
    else if (undone != FM_NO_ITEM)
        load(app);
}

static void close_page(TuiApp *app)
{
    const Page *page = app->state;
    fm_session_claim(app->session, FM_NO_ITEM);
    g_array_unref(page->entries);
    g_hash_table_unref(page->struck);
}

/* What accepting would log. An answer that someone has given meanwhile stands. */
static GArray *answers_of(const TuiApp *app)
{
    const Page *page = app->state;
    GArray *answers = g_array_new(false, false, sizeof(FmObservation));
    for (size_t i = 0; i < page->entries->len; i++) {
        const FmObservation *entry = entry_at(page, i);
        if (entry->label != FM_NO_CLASS && !fm_ledger_answer(app->ledger, entry->item).who)
            g_array_append_vals(answers, entry, 1);
    }
    return answers;
}

static void accept(TuiApp *app)
{
    Page *page = app->state;
    GError *error = NULL;
    fm_session_refresh(app->session, NULL); /* a failure shows in the commit */
    g_autoptr(GArray) answers = answers_of(app);
    if (answers->len > 0) {
        fm_session_answer(app->session, (FmObservation *)answers->data, answers->len,
                          FM_REASON_REVIEW, &error);
        if (!tui_app_committed(app, error))
            return;
        tui_app_say(app, TUI_TONE_SAVED, "saved: %u label%s", answers->len,
                    fm_text_plural(answers->len));
    }
    for (size_t i = 0; i < page->entries->len; i++)
        if (entry_at(page, i)->label == FM_NO_CLASS)
            g_hash_table_add(page->struck, GUINT_TO_POINTER(entry_at(page, i)->item));
    load(app);
}

static size_t count_label(const Page *page, int32_t label)
{
    size_t count = 0;
    for (size_t i = 0; i < page->entries->len; i++)
        count += entry_at(page, i)->label == label;
    return count;
}

static void propose(TuiApp *app)
{
    const Page *page = app->state;
    const size_t kept = count_label(page, page->class_id), struck = count_label(page, FM_NO_CLASS);
    tui_app_ask(app, accept, "accept %zu as %s, with %zu put right and %zu struck out?", kept,
                tui_label_name(app->ledger, page->class_id), page->entries->len - kept - struck,
                struck);
}

static void answer(TuiApp *app, TuiAnswer given)
{
    const Page *page = app->state;
    if (given.new_name) {
        GError *error = NULL;
        fm_classes_add(app->session, (const char *[]){given.new_name, NULL}, &error);
        if (!tui_app_committed(app, error))
            return;
        given.label = fm_ledger_find_class(app->ledger, given.new_name)->id;
    }
    entry_at(page, page->cursor)->label = given.label;
}

static void put_cursor(TuiApp *app, size_t cursor)
{
    Page *page = app->state;
    page->cursor = cursor;
    app->item = entry_at(page, cursor)->item;
}

static void strike(const Page *page)
{
    FmObservation *entry = entry_at(page, page->cursor);
    entry->label = entry->label == page->class_id ? FM_NO_CLASS : page->class_id;
}

static void pick(TuiApp *app, uint32_t item)
{
    const Page *page = app->state;
    for (size_t i = 0; i < page->entries->len; i++) {
        if (entry_at(page, i)->item == item) {
            put_cursor(app, i);
            strike(page);
        }
    }
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Page *page = app->state;
    if (action == TUI_DO_CYCLE) {
        const size_t step = key == TUI_KEY_TAB ? 1 : fm_ledger_class_count(app->ledger) - 1;
        turn_to_class(app, fm_ledger_class_index(app->ledger, page->class_id) + step);
    } else if (action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT) {
        tui_sheet_zoom(app, action, &page->zoom);
    } else if (action == TUI_DO_ACCEPT) {
        propose(app);
    } else if (action == TUI_DO_MOVE && page->entries->len > 0) {
        put_cursor(app, tui_sheet_move(sheet_of(app), page->cursor, page->entries->len, key));
    } else if (action == TUI_DO_STRIKE && page->entries->len > 0) {
        strike(page);
    } else {
        return false;
    }
    return true;
}

static void draw(TuiApp *app, TuiBox body)
{
    const Page *page = app->state;
    const TuiSheet sheet = sheet_of(app);
    if (tui_sheet_capacity(sheet) != page->capacity)
        load(app); /* only what is in sight can be accepted */

    const TuiBox lines = tui_box_indented(body);
    TuiPen pen = tui_pen(lines, 0);
    tui_put_right(&pen, TUI_QUIET, " surest first");
    tui_put(&pen, TUI_PLAIN, "Are these all ");
    tui_put_label(&pen, app->ledger, page->class_id);
    tui_put(&pen, TUI_PLAIN, " ?");
    if (page->entries->len == 0)
        tui_paint_notice(body, TUI_QUIET, "No more items are predicted as this class.");

    for (size_t i = 0; i < page->entries->len; i++) {
        const FmObservation *entry = entry_at(page, i);
        const TuiTile tile = {entry->item, TUI_ROLE_SUBJECT, i == page->cursor,
                              entry->label == FM_NO_CLASS};
        TuiPen caption = tui_draw_tile(app, sheet, i, tile);
        if (tile.struck)
            tui_put(&caption, TUI_BAD, " struck ");
        else if (entry->label != page->class_id)
            tui_put_label(&caption, app->ledger, entry->label);
    }
    tui_put_class_keys(tui_pen(lines, lines.height - 1), app);
}

const TuiView tui_page_view = {
    .id = TUI_VIEW_PAGE,
    .title = "confirm a page",
    .prompt = "this one is",
    .state_size = sizeof(Page),
    .admits = tui_app_has_predictions,
    .update = update,
    .close = close_page,
    .draw = draw,
    .act = act,
    .pick = pick,
    .answer = answer,
};
