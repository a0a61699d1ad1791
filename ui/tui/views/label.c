/* Labeling: the session chooses the item, and the annotator says what it is. */
#include "pool/item_geometry.h"
#include "tui/views/app.h"

#include <math.h>

typedef struct {
    FmReason reason;
} Query;

static TuiDetailPane pane_of(const TuiApp *app)
{
    const Query *current = app->state;
    if (current->reason == FM_REASON_SECOND)
        return (TuiDetailPane){"second opinion, blind", .blind = true};
    if (fm_pool_region_size(app->pool))
        return (TuiDetailPane){"what is outlined, mostly?", .blind = false};
    return (TuiDetailPane){tui_item_has_scene(app->pool, app->item) ? "patch" : "item",
                           .blind = false};
}

static void ask_next(TuiApp *app)
{
    Query *current = app->state;
    FmQuery query = {FM_NO_ITEM, FM_REASON_QUERY};
    g_autoptr(GError) error = NULL;
    if (!fm_session_next(app->session, &query, &error)) {
        tui_app_message(app, TUI_TONE_FAILURE, "%s", error->message);
        query.item = FM_NO_ITEM;
    }
    current->reason = query.reason;
    tui_app_show(app, query.item);
}

/* Whether the question about an item is still open. */
static bool is_open(const TuiApp *app, uint32_t item, FmReason reason)
{
    if (reason == FM_REASON_SECOND)
        return fm_labels_awaits_opinion(app->labels, item);
    return !fm_label_is_final(fm_labels_answer(app->labels, item).label);
}

static void update(TuiApp *app, uint32_t undone)
{
    Query *current = app->state;
    if (undone != FM_NO_ITEM && is_open(app, undone, FM_REASON_QUERY) &&
        fm_session_claim(app->session, undone)) {
        current->reason = FM_REASON_QUERY;
        tui_app_show(app, undone);
    } else if (undone != FM_NO_ITEM || app->item == FM_NO_ITEM ||
               !is_open(app, app->item, current->reason)) {
        ask_next(app);
    }
}

static void answer(TuiApp *app, TuiAnswer given)
{
    const Query *current = app->state;
    if (tui_app_record(app, given, current->reason))
        ask_next(app);
}

static bool act(TuiApp *app, TuiAction action, G_GNUC_UNUSED TuiKey key)
{
    if (action == TUI_DO_ASK_OPINION) {
        g_autoptr(GArray) latest = tui_latest_answers(tui_app_pane(app, pane_of(app)), 1);
        tui_app_ask_opinion(app, latest->len ? g_array_index(latest, uint32_t, 0) : FM_NO_ITEM);
        return true;
    }
    return tui_app_pane_act(app, pane_of(app), action);
}

static void draw(TuiApp *app, TuiBox body)
{
    if (app->item == FM_NO_ITEM) {
        tui_paint_notice(body, TUI_PLAIN,
                         "Nothing is left to ask.\n\n^R reviews the labels, and fieldmark export "
                         "writes them out.");
        return;
    }
    tui_draw_pane(tui_app_pane(app, pane_of(app)));
}

/* The model's guess; then the other classes that one key gives, commonest first; then a skip. */
static int32_t likely_answer(TuiApp *app, size_t rank)
{
    FmPrediction guess;
    fm_model_predict(fm_session_model(app->session), &app->item, 1, FM_EFFORT_LIVE, &guess);
    const size_t count = fm_labels_class_count(app->labels);
    g_autofree double *likelihood = g_new(double, count);
    size_t candidates = 0;
    for (size_t i = 0; i < count; i++) {
        const FmClass *class = fm_labels_class_at(app->labels, i);
        likelihood[i] = class->id == guess.label  ? INFINITY
                        : class->key != FM_NO_KEY ? app->shares[class->id]
                                                  : -1;
        candidates += likelihood[i] >= 0;
    }
    if (rank >= candidates)
        return FM_SKIPPED;
    size_t best = 0;
    for (size_t taken = 0; taken <= rank; taken++) {
        for (size_t i = 0; i < count; i++)
            best = likelihood[i] > likelihood[best] ? i : best;
        likelihood[best] = -1;
    }
    return fm_labels_class_at(app->labels, best)->id;
}

static bool prefetch(TuiApp *app, size_t rank)
{
    const int32_t typed_class = tui_prompt_class(&app->prompt, app->labels);
    const int32_t label = typed_class != FM_NO_CLASS ? typed_class : likely_answer(app, rank);
    const uint32_t next = fm_session_next_after(app->session, (FmObservation){app->item, label});
    fm_session_model(app->session); /* takes back the trial answer now, before a key comes */
    if (next != FM_NO_ITEM)
        tui_pane_prefetch(tui_app_pane(app, pane_of(app)), next);
    return label != FM_SKIPPED && label != typed_class;
}

const TuiView tui_label_view = {
    .id = TUI_VIEW_LABEL,
    .title = "labeling",
    .prompt = "class",
    .state_size = sizeof(Query),
    .update = update,
    .draw = draw,
    .act = act,
    .answer = answer,
    .prefetch = prefetch,
};
