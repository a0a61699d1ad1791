#include "tui/views/app.h"

#include "base/text.h"

static const TuiView *const views[TUI_VIEWS] = {
    [TUI_VIEW_LABEL] = &tui_label_view,
    [TUI_VIEW_AUDIT] = &tui_audit_view,
    [TUI_VIEW_MAP] = &tui_map_view,
    [TUI_VIEW_REVIEW] = &tui_review_view,
    [TUI_VIEW_PAGE] = &tui_page_view,
    [TUI_VIEW_LIKE] = &tui_like_view,
    [TUI_VIEW_CLASSES] = &tui_classes_view,
    [TUI_VIEW_PROGRESS] = &tui_progress_view,
    [TUI_VIEW_DOUBT_PAGE] = &tui_doubt_page_view,
    [TUI_VIEW_SAMPLE_PAGE] = &tui_sample_page_view,
};

void tui_app_close_view(TuiApp *app)
{
    if (app->view && app->view->close)
        app->view->close(app);
    g_clear_pointer(&app->state, g_free);
    tui_app_drop_draft(app);
}

void tui_app_open(TuiApp *app, TuiViewId id)
{
    if (views[id]->can_open && !views[id]->can_open(app))
        return;
    const uint32_t focus =
        (id == TUI_VIEW_MAP || id == TUI_VIEW_LIKE) && app->view != &tui_audit_view ? app->item
                                                                                    : FM_NO_ITEM;
    tui_app_close_view(app);
    tui_app_clear_message(app);
    app->view = views[id];
    app->state = g_malloc0(app->view->state_size);
    tui_app_show(app, FM_NO_ITEM);
    tui_app_update(app, focus);
}

bool tui_app_has_predictions(TuiApp *app)
{
    const bool labeled = fm_labels_totals(app->labels).labeled > 0;
    if (!labeled)
        tui_app_message(app, TUI_TONE_PLAIN, "nothing is predicted yet: give some labels first");
    return labeled;
}

void tui_app_show(TuiApp *app, uint32_t item)
{
    tui_seen_reset(&app->guard);
    tui_app_select(app, item);
}

static void drop_split(TuiApp *app)
{
    if (app->parts)
        tui_seen_reset(&app->guard);
    g_clear_pointer(&app->parts, g_array_unref);
    app->display.part.pixels = NULL;
}

bool tui_app_drop_draft(TuiApp *app)
{
    const bool had_one = app->parts || app->display.stroke.items;
    drop_split(app);
    tui_stroke_clear(&app->display.stroke);
    return had_one;
}

void tui_app_select(TuiApp *app, uint32_t item)
{
    drop_split(app);
    app->item = item;
    app->display.options.guess = app->display.options.unmarked = false;
    if (app->on_confirm)
        tui_app_clear_message(app);
    tui_prompt_reset(&app->prompt);
}

void tui_app_update(TuiApp *app, uint32_t focus)
{
    app->view->update(app, focus);
    app->revision = fm_session_revision(app->session);
}

void tui_app_clear_message(TuiApp *app)
{
    g_clear_pointer(&app->message, g_free);
    app->tone = TUI_TONE_PLAIN;
    app->on_confirm = NULL;
}

static void set_message(TuiApp *app, TuiTone tone, char *message)
{
    tui_app_clear_message(app);
    app->message = message;
    app->tone = tone;
}

void tui_app_message(TuiApp *app, TuiTone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(app, tone, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void tui_app_ask(TuiApp *app, TuiConfirmAction *action, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(app, TUI_TONE_NOTICE, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    app->on_confirm = action;
    app->asked_at = g_get_monotonic_time();
}

void tui_app_ask_new_name(TuiApp *app, TuiConfirmAction *action, const char *question)
{
    g_autofree char *name = fm_text_clean_name(app->prompt.text->str, "class", NULL);
    const FmClass *holder = name[1] ? NULL : tui_class_with_key(app->labels, (guchar)*name);
    if (holder)
        tui_app_ask(app, action, "%s '%s'? It takes its key from '%s', which is left without one",
                    question, name, holder->name);
    else
        tui_app_ask(app, action, "%s '%s'?", question, name);
}

bool tui_app_committed(TuiApp *app, GError *error)
{
    if (!error) {
        app->steps++;
        return true;
    }
    tui_app_message(app, TUI_TONE_FAILURE, "NOT SAVED: %s", error->message);
    g_error_free(error);
    return false;
}

bool tui_app_record(TuiApp *app, TuiAnswer answer, FmReason reason)
{
    GError *error = NULL;
    if (answer.new_name)
        fm_session_answer_new_class(app->session, app->item, answer.new_name, reason, &error);
    else if (answer.parts)
        fm_session_answer_parts(app->session, app->item, answer.parts, reason, &error);
    else
        fm_session_answer(app->session, &(FmObservation){app->item, answer.label}, 1, reason,
                          &error);
    if (!tui_app_committed(app, error))
        return false;
    tui_app_message(app, TUI_TONE_SAVED, "saved: %s",
                    answer.new_name ? answer.new_name
                    : answer.parts  ? "its parts"
                                    : tui_label_name(app->labels, answer.label));
    return true;
}

bool tui_app_correct(TuiApp *app, TuiAnswer answer)
{
    g_autoptr(GArray) opinions = fm_labels_opinions(app->labels, app->item);
    if (answer.new_name || answer.parts || opinions->len > 0 ||
        answer.label != fm_labels_answer(app->labels, app->item).label)
        return tui_app_record(app, answer, FM_REASON_REVIEW);
    tui_app_message(app, TUI_TONE_PLAIN, "unchanged: %s",
                    tui_label_name(app->labels, answer.label));
    return true;
}

void tui_app_ask_opinion(TuiApp *app, uint32_t item)
{
    GError *error = NULL;
    const int32_t label =
        item == FM_NO_ITEM ? FM_NO_CLASS : fm_labels_answer(app->labels, item).label;
    if (!fm_label_is_final(label)) {
        tui_app_message(app, TUI_TONE_PLAIN, "a second opinion needs a first: give a label");
        return;
    }
    fm_session_ask_opinion(app->session, item, &error);
    if (tui_app_committed(app, error))
        tui_app_message(app, TUI_TONE_SAVED,
                        "saved: the next other annotator is asked about this %s",
                        tui_label_name(app->labels, label));
}

TuiDetailPane tui_app_pane(TuiApp *app, TuiDetailPane pane)
{
    pane.session = app->session;
    pane.live_map = &app->live_map;
    pane.display = &app->display;
    pane.legend = &app->legend;
    pane.item = app->item;
    return pane;
}

bool tui_app_pane_act(TuiApp *app, TuiDetailPane pane, TuiAction action)
{
    const bool on_scene =
        action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT || action == TUI_DO_TINT;
    const bool reveals_model =
        action == TUI_DO_TINT || action == TUI_DO_GUESS || action == TUI_DO_SIMILAR;
    if (pane.blind && reveals_model) {
        tui_app_message(app, TUI_TONE_PLAIN, "this answer is blind");
    } else if (!on_scene) {
        return false;
    } else if (!tui_item_has_scene(app->pool, app->item)) {
        tui_app_message(app, TUI_TONE_PLAIN, "this item is not part of a scene");
    } else {
        app->display.options.similar = app->display.options.spectrum = false;
        if (action == TUI_DO_TINT)
            app->display.options.tint = (app->display.options.tint + 1) % TUI_TINTS;
        else
            tui_pane_zoom(tui_app_pane(app, pane), action == TUI_DO_ZOOM_IN ? 1 : -1);
    }
    return true;
}
