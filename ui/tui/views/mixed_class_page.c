/* A page of items of all classes, each with its predicted class under it: the least sure ones, or
 * the audit's next. The annotator puts the wrong ones right, and accepts the page.
 *
 * A page of the audit is saved whole or not at all. Saved alone, its corrections would be a sample
 * of nothing but errors. */
#include "assess/sampler.h"
#include "base/text.h"
#include "session/class_edits.h"
#include "session/review_lists.h"
#include "tui/views/app.h"
#include "tui/widgets/thumbnail_grid.h"

enum {
    SMALL_ITEM = 32 /* pixels; such items are clear in the smallest tiles */
};

typedef struct {
    FmSampler *sampler;    /* NULL for the least sure */
    GArray *units;         /* FmSampleUnit, by class, with the labels that they started with */
    int32_t *labels;       /* what each has now */
    TuiThumbnailGrid grid; /* that they were fitted to */
    size_t cursor;
    int zoom;
} Page;

static FmSampleUnit *unit_at(const Page *page, size_t index)
{
    return &g_array_index(page->units, FmSampleUnit, index);
}

static int compare_labels(const void *a, const void *b)
{
    return ((const FmSampleUnit *)a)->label - ((const FmSampleUnit *)b)->label;
}

/* The session's answer, if it has one that the model has learned from. */
static bool is_saved(const TuiApp *app, uint32_t item)
{
    return fm_label_is_final(fm_labels_answer(app->labels, item).label) &&
           !fm_sample_holds_out(app->labels, item);
}

static int32_t label_at(const TuiApp *app, size_t index)
{
    const Page *page = app->state;
    const uint32_t item = unit_at(page, index)->item;
    return !page->sampler && is_saved(app, item) ? fm_labels_answer(app->labels, item).label
                                                 : page->labels[index];
}

static void load(TuiApp *app)
{
    Page *page = app->state;
    page->grid = tui_thumbnails_zoomed(&app->display, page->zoom);
    const size_t capacity = tui_thumbnails_capacity(page->grid);
    g_clear_pointer(&page->units, g_array_unref);
    page->units = page->sampler ? fm_sampler_next(page->sampler, capacity)
                                : fm_review_least_sure(app->session, capacity);
    g_array_sort(page->units, compare_labels);
    page->labels = g_renew(int32_t, page->labels, page->units->len);
    for (size_t i = 0; i < page->units->len; i++)
        page->labels[i] = unit_at(page, i)->label;
    page->cursor = 0;
    tui_app_show(app, page->units->len ? unit_at(page, 0)->item : FM_NO_ITEM);
}

static void pick(TuiApp *app, uint32_t item)
{
    Page *page = app->state;
    for (size_t i = 0; i < page->units->len; i++) {
        if (unit_at(page, i)->item == item) {
            page->cursor = i;
            app->item = item;
        }
    }
}

static void update(TuiApp *app, uint32_t undone)
{
    Page *page = app->state;
    if (!page->units) {
        page->sampler = app->view == &tui_sample_page_view ? fm_sampler_new(app->session) : NULL;
        for (int i = 0; i < 3 && fm_pool_source(app->pool, 0)->width <= SMALL_ITEM; i++)
            tui_thumbnails_zoom(&app->display, TUI_DO_ZOOM_OUT, &page->zoom);
    } else {
        pick(app, undone);
    }
    if (!page->units || (undone != FM_NO_ITEM && undone != app->item))
        load(app);
}

static void close_page(TuiApp *app)
{
    Page *page = app->state;
    fm_session_claim(app->session, FM_NO_ITEM);
    g_clear_pointer(&page->sampler, fm_sampler_free);
    g_array_unref(page->units);
    g_free(page->labels);
}

static void accept(TuiApp *app)
{
    const Page *page = app->state;
    GError *error = NULL;
    fm_session_refresh(app->session, NULL); /* a failure shows in the commit */
    g_autofree FmSampleUnit *units = g_new(FmSampleUnit, page->units->len);
    g_autofree FmObservation *answers = g_new(FmObservation, page->units->len);
    size_t count = 0;
    for (size_t i = 0; i < page->units->len; i++) {
        units[i] = *unit_at(page, i);
        units[i].label = page->labels[i];
        if (page->sampler || (!is_saved(app, units[i].item) && units[i].label != FM_NO_CLASS))
            answers[count++] = (FmObservation){units[i].item, units[i].label};
    }
    if (page->sampler)
        fm_session_answer_sample(app->session, units, count, NULL, FM_REASON_REVIEW, &error);
    else if (count > 0)
        fm_session_answer(app->session, answers, count, FM_REASON_QUERY, &error);
    if (!tui_app_committed(app, error))
        return;
    tui_app_message(app, TUI_TONE_SAVED, "saved: %zu label%s", count, fm_text_plural(count));
    load(app);
}

static bool mark(TuiApp *app, TuiAnswer given)
{
    const Page *page = app->state;
    GError *error = NULL;
    if (given.new_name &&
        !fm_classes_add(app->session, (const char *[]){given.new_name, NULL}, &error))
        return tui_app_committed(app, error);
    page->labels[page->cursor] =
        given.new_name ? fm_labels_find_class(app->labels, given.new_name)->id : given.label;
    tui_app_message(app, TUI_TONE_NOTICE, "marked; Enter saves it with the whole page");
    return true;
}

/* The cursor moves on, so that a page with many errors can be typed through. */
static void answer(TuiApp *app, TuiAnswer given)
{
    const Page *page = app->state;
    if (page->sampler ? mark(app, given) : tui_app_record(app, given, FM_REASON_QUERY))
        pick(app, unit_at(page, MIN(page->cursor + 1, page->units->len - 1))->item);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Page *page = app->state;
    size_t changed = 0;
    for (size_t i = 0; i < page->units->len; i++)
        changed += label_at(app, i) != unit_at(page, i)->label;
    if (action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT)
        tui_thumbnails_zoom(&app->display, action, &page->zoom);
    else if (action == TUI_DO_ACCEPT)
        accept(app);
    else if (action == TUI_DO_MOVE && page->units->len > 0)
        pick(app,
             unit_at(page, tui_thumbnails_move(page->grid, page->cursor, page->units->len, key))
                 ->item);
    else if (action == TUI_DO_UNDO && page->sampler && changed > 0)
        load(app); /* the same page, without the marks */
    else
        return false;
    return true;
}

static void draw(TuiApp *app, TuiBox body)
{
    const Page *page = app->state;
    const TuiThumbnailGrid grid = tui_thumbnails_zoomed(&app->display, page->zoom);
    if (memcmp(&grid, &page->grid, sizeof grid) != 0)
        load(app);
    const TuiBox lines = tui_box_indented(body);
    TuiPen pen = tui_pen(lines, 0);
    g_autoptr(GArray) sample = fm_sample_units(app->labels);
    g_autofree char *count = g_strdup_printf(" audit, not blind: %u answered", sample->len);
    tui_put_right(&pen, TUI_QUIET, page->sampler ? count : " the least sure");
    tui_put(&pen, TUI_PLAIN, "Is each one's class right?");
    if (page->units->len == 0)
        tui_paint_notice(body, TUI_QUIET, "Every item has an answer.");
    for (size_t i = 0; i < page->units->len; i++) {
        const TuiThumbnail tile = {unit_at(page, i)->item, TUI_ROLE_SUBJECT,
                                   .chosen = i == page->cursor};
        TuiPen caption = tui_draw_thumbnail(&app->display, grid, i, tile);
        if (label_at(app, i) != unit_at(page, i)->label)
            tui_put(&caption, TUI_NOTICE, "→");
        tui_put_label(&caption, app->labels, label_at(app, i));
    }
    tui_put_class_keys(tui_pen(lines, lines.height - 1), &app->legend);
}

static bool can_sample(TuiApp *app)
{
    if (fm_population_is_of_pixels(app->pool))
        tui_app_message(app, TUI_TONE_PLAIN, "a map is audited point by point: %%");
    return !fm_population_is_of_pixels(app->pool) && tui_app_has_predictions(app);
}

#define PAGE_VIEW                                                                               \
    .prompt = "this one is", .state_size = sizeof(Page), .update = update, .close = close_page, \
    .draw = draw, .act = act, .pick = pick, .answer = answer

const TuiView tui_doubt_page_view = {TUI_VIEW_DOUBT_PAGE, "check the least sure",
                                     .can_open = tui_app_has_predictions, PAGE_VIEW};
const TuiView tui_sample_page_view = {TUI_VIEW_SAMPLE_PAGE, "audit by the page",
                                      .can_open = can_sample, PAGE_VIEW};
