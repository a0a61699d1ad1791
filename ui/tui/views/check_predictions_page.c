/* A page of items of all classes, each with its predicted class under it: the least sure ones, or
 * the audit's next. The annotator puts the wrong ones right, and accepts the page.
 *
 * A page of the audit is saved whole or not at all. Saved alone, its corrections would be a sample
 * of nothing but errors. */
#include "assess/sampler.h"
#include "base/text.h"
#include "session/review_lists.h"
#include "tui/views/thumbnail_sheet.h"

enum {
    SMALL_ITEM = 32 /* pixels; such items are clear in the smallest tiles */
};

typedef struct {
    FmSampler *sampler;  /* NULL for the least sure */
    GArray *predicted;   /* an FmSampleUnit per item of the sheet */
    FmSampleUnit *units; /* the same, with the annotator's marks */
    GPtrArray *accepted; /* the `predicted` of the least sure pages before */
} Page;

static int compare_labels(const void *a, const void *b)
{
    return ((const FmSampleUnit *)a)->label - ((const FmSampleUnit *)b)->label;
}

/* Whether the item has an answer that the model has learned from. */
static bool is_saved(const TuiApp *app, uint32_t item)
{
    return fm_label_is_final(fm_labels_answer(app->labels, item).label) &&
           !fm_sample_holds_out(app->labels, item);
}

/* Classes may have been merged or removed since the page was predicted. */
static void follow_classes(const TuiApp *app, FmSampleUnit *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (units[i].label >= 0)
            units[i].label = fm_labels_current_class(app->labels, units[i].label);
}

/* With `keep_marks`, an item that stays on the page keeps what the annotator gave it. */
static void show(TuiApp *app, GArray *predicted, bool keep_marks)
{
    Page *page = app->state;
    const size_t kept = keep_marks ? page->predicted->len : 0;
    g_autofree FmSampleUnit *before = page->units;
    g_clear_pointer(&page->predicted, g_array_unref);
    page->predicted = predicted;
    follow_classes(app, (FmSampleUnit *)predicted->data, predicted->len);
    g_array_sort(page->predicted, compare_labels);
    page->units = g_new(FmSampleUnit, page->predicted->len);
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < page->predicted->len; i++) {
        page->units[i] = g_array_index(page->predicted, FmSampleUnit, i);
        for (size_t k = 0; k < kept; k++)
            if (before[k].item == page->units[i].item)
                page->units[i].label = before[k].label;
        g_array_append_val(items, page->units[i].item);
    }
    tui_sheet_fill(app, items, FM_NO_ITEM);
}

static void load(TuiApp *app, bool keep_marks)
{
    const Page *page = app->state;
    const size_t capacity = tui_grid_capacity(app->sheet.grid);
    show(app,
         page->sampler ? fm_sampler_next(page->sampler, capacity)
                       : fm_review_least_sure(app->session, capacity),
         keep_marks);
}

/* To the last page that had the item, as far as it fits. Returns whether there is one. */
static bool turn_back(TuiApp *app, uint32_t item)
{
    const Page *page = app->state;
    while (page->accepted->len > 0) {
        GArray *units = g_ptr_array_steal_index(page->accepted, page->accepted->len - 1);
        g_array_set_size(units, (guint)MIN(units->len, tui_grid_capacity(app->sheet.grid)));
        show(app, units, false);
        tui_sheet_pick(app, item);
        if (app->item == item)
            return true;
    }
    return false;
}

static void update(TuiApp *app, uint32_t undone)
{
    Page *page = app->state;
    if (!page->predicted) {
        if (app->view == &tui_sample_page_view) {
            tui_predict_all(app);
            page->sampler = fm_sampler_new(app->session);
        }
        page->accepted = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        for (int i = 0; i < 3 && fm_pool_source(app->pool, 0)->width <= SMALL_ITEM; i++)
            tui_sheet_zoom(app, -1);
        tui_sheet_fit(app);
        load(app, false);
        return;
    }
    follow_classes(app, (FmSampleUnit *)page->predicted->data, page->predicted->len);
    follow_classes(app, page->units, page->predicted->len);
    tui_sheet_pick(app, undone);
    if (undone != FM_NO_ITEM && undone != app->item && !turn_back(app, undone))
        load(app, false);
}

static void close_page(TuiApp *app)
{
    Page *page = app->state;
    fm_session_claim(app->session, FM_NO_ITEM);
    g_clear_pointer(&page->sampler, fm_sampler_free);
    g_array_unref(page->predicted);
    g_ptr_array_unref(page->accepted);
    g_free(page->units);
}

static void accept(TuiApp *app, G_GNUC_UNUSED int64_t argument)
{
    const Page *page = app->state;
    GError *error = NULL;
    fm_session_refresh(app->session, NULL); /* a failure shows in the commit */
    g_autofree FmObservation *answers = g_new(FmObservation, page->predicted->len);
    size_t count = 0;
    for (const FmSampleUnit *unit = page->units; unit < page->units + page->predicted->len; unit++)
        if (page->sampler || (!is_saved(app, unit->item) && unit->label != FM_NO_CLASS))
            answers[count++] = (FmObservation){unit->item, unit->label};
    if (page->sampler)
        fm_session_answer_sample(app->session, page->units, count, NULL, FM_REASON_REVIEW, &error);
    else if (count > 0)
        fm_session_answer(app->session, answers, count, FM_REASON_QUERY, &error);
    if (!tui_app_saved(app, error, "%zu label%s", count, fm_text_plural(count)))
        return;
    if (!page->sampler) /* which draws the same page again after an undo */
        g_ptr_array_add(page->accepted, g_array_ref(page->predicted));
    load(app, false);
}

/* The cursor moves on, so that a page with many errors can be typed through. */
static void answer(TuiApp *app, TuiAnswer given)
{
    const Page *page = app->state;
    if (page->sampler) {
        page->units[app->sheet.cursor].label = given.label;
        tui_app_message(app, TUI_TONE_NOTICE, "marked; Enter saves it with the whole page");
    }
    if (page->sampler || tui_app_record(app, given, FM_REASON_QUERY))
        tui_sheet_move(app, TUI_KEY_RIGHT);
}

static bool act(TuiApp *app, TuiAction action, G_GNUC_UNUSED TuiKey key)
{
    const Page *page = app->state;
    bool marked = false, corrected = false;
    for (size_t i = 0; i < page->predicted->len; i++) {
        marked |= page->units[i].label != g_array_index(page->predicted, FmSampleUnit, i).label;
        corrected |= is_saved(app, page->units[i].item);
    }
    /* The least sure are rarely all right, so this Enter may be one too many for the last page. */
    if (action == TUI_DO_ACCEPT && !page->sampler && !corrected)
        tui_app_ask(app, accept, 0, "accept all %u as they are?", page->predicted->len);
    else if (action == TUI_DO_ACCEPT)
        accept(app, 0);
    else if (action == TUI_DO_UNDO && marked)
        load(app, false); /* the same page, without the marks */
    else
        return false;
    return true;
}

static void draw(TuiApp *app)
{
    const Page *page = app->state;
    if (tui_sheet_fit(app) || tui_sheet_has_lost(app))
        load(app, page->sampler != NULL);
    TuiPen heading = tui_draw_sheet(app, "Every item has an answer.");
    if (page->sampler)
        tui_put_right(&heading, TUI_QUIET, " audit, not blind: %zu answered",
                      fm_sample_answered(app->labels));
    else
        tui_put_right(&heading, TUI_QUIET, " the least sure");
    tui_put(&heading, TUI_PLAIN, "Is each one's class right?");
    for (size_t i = 0; i < page->predicted->len; i++) {
        const FmSampleUnit *unit = &page->units[i];
        const int32_t label = !page->sampler && is_saved(app, unit->item)
                                  ? fm_labels_answer(app->labels, unit->item).label
                                  : unit->label;
        TuiPen caption = tui_draw_tile(app, i, TUI_ROLE_SUBJECT, false);
        if (label != g_array_index(page->predicted, FmSampleUnit, i).label)
            tui_put(&caption, TUI_NOTICE, "→");
        tui_put_label(&caption, app->labels, label);
    }
}

static const char *why_no_sample(const TuiApp *app)
{
    return fm_population_is_of_pixels(app->pool) ? "a map is audited point by point: %"
                                                 : fm_sample_obstacle(app->session);
}

#define PAGE_VIEW                                                                                \
    .prompt = "this one is", .needs_labels = true, .is_sheet = true, .state_size = sizeof(Page), \
    .update = update, .close = close_page, .draw = draw, .act = act, .answer = answer

const TuiView tui_doubt_page_view = {TUI_VIEW_DOUBT_PAGE, "check the least sure", PAGE_VIEW};
const TuiView tui_sample_page_view = {TUI_VIEW_SAMPLE_PAGE, "audit by the page",
                                      .why_not = why_no_sample, .adds_class_first = true,
                                      PAGE_VIEW};
