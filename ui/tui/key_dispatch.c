#include "tui/key_dispatch.h"

#include "base/text.h"
#include "pool/item_geometry.h"
#include "pool/view/composite.h"
#include "session/class_edits.h"
#include "tui/undo.h"
#include "tui/views/app.h"

typedef struct {
    TuiKey key;
    int64_t time;
    TuiStroke stroke;
} Keystroke;

static bool is_held(Keystroke key)
{
    return key.stroke == TUI_STROKE_REPEAT_DETECTED || key.stroke == TUI_STROKE_HELD;
}

/* Whether the key can be an answer to the picture on show. */
static bool may_answer(TuiApp *app, Keystroke key)
{
    if (app->item == FM_NO_ITEM || is_held(key))
        return false;
    if (key.stroke == TUI_STROKE_PRESS && tui_seen_allows(&app->guard, key.time))
        return true;
    tui_prompt_reset(&app->prompt);
    if (tui_canvas_has_failed(app->display.canvas))
        tui_app_message(app, TUI_TONE_NOTICE,
                        "what cannot be shown cannot be answered; ^L tries again");
    else if (app->tone != TUI_TONE_FAILURE)
        tui_app_message(app, TUI_TONE_NOTICE,
                        "too soon: that key came before the picture was seen");
    return false;
}

/* A strike-out changes its own thumbnail, but the next need not wait for that to be seen. */
static bool may_strike(TuiApp *app, Keystroke key)
{
    return (app->guard.seen && !tui_canvas_has_failed(app->display.canvas)) || may_answer(app, key);
}

static void give_label(TuiApp *app, int32_t label)
{
    if (app->parts)
        tui_split_answer(app, label);
    else
        app->view->answer(app, (TuiAnswer){.label = label});
}

static void answer(TuiApp *app, int32_t label, Keystroke key)
{
    if (may_answer(app, key)) {
        tui_prompt_reset(&app->prompt);
        give_label(app, label);
    }
}

static void answer_new_class(TuiApp *app)
{
    g_autofree char *name = fm_text_clean_name(app->prompt.text->str, "class", NULL);
    tui_prompt_reset(&app->prompt);
    if (!app->parts && !app->display.stroke.items) {
        app->view->answer(app, (TuiAnswer){FM_NO_CLASS, name, NULL});
        return;
    }
    GError *error = NULL;
    fm_classes_add(app->session, (const char *[]){name, NULL}, &error);
    if (tui_app_committed(app, error))
        give_label(app, fm_labels_find_class(app->labels, name)->id);
}

static void submit(TuiApp *app, Keystroke key)
{
    const TuiMatch match = tui_prompt_match(&app->prompt, app->labels);
    if (match.kind == TUI_MATCH_CLASS)
        answer(app, match.class->id, key);
    else if (match.kind == TUI_MATCH_SEVERAL)
        tui_app_message(app, TUI_TONE_NOTICE, "several classes start so; type more");
    else if (match.kind == TUI_MATCH_NEW && may_answer(app, key))
        tui_app_ask_new_name(app, answer_new_class, "create the class");
}

static void next_composite(TuiApp *app)
{
    uint32_t *number = &app->display.options.composite;
    const char *name = fm_pool_composite(app->pool, *number + 1).name;
    if (name)
        tui_app_message(app, TUI_TONE_PLAIN, "bands: %s", name);
    else
        tui_app_message(app, TUI_TONE_PLAIN,
                        *number ? "bands: as at first" : "no band is known to be near infrared");
    *number = name ? *number + 1 : 0;
}

static void toggle_option(TuiApp *app, TuiAction action)
{
    TuiViewOptions *options = &app->display.options;
    if (action == TUI_DO_SWAP)
        options->swapped = !options->swapped;
    else if (action == TUI_DO_CONTRAST)
        options->contrast = !options->contrast;
    else if (action == TUI_DO_SIMILAR)
        options->similar = !options->similar;
    else if (action == TUI_DO_COMPOSITE)
        next_composite(app);
    else if (action == TUI_DO_SPECTRUM && fm_pool_bands(app->pool) <= FM_COLOURS)
        tui_app_message(app, TUI_TONE_PLAIN, "a spectrum needs more than three bands");
    else if (action == TUI_DO_SPECTRUM)
        options->spectrum = !options->spectrum;
    else if (action == TUI_DO_GUESS)
        options->guess = !options->guess;
    else if (action == TUI_DO_OUTLINE)
        options->unmarked = !options->unmarked;
}

/* The effect of an action that the view has left alone. */
static TuiEffect default_action(TuiApp *app, const TuiBinding *binding, Keystroke key)
{
    switch (binding->action) {
    case TUI_DO_SUBMIT:
        submit(app, key);
        break;
    case TUI_DO_NEW_CLASS:
        app->prompt.literal = true;
        break;
    case TUI_DO_UNDO:
        tui_undo(app);
        break;
    case TUI_DO_REDO:
        tui_redo(app);
        break;
    case TUI_DO_SKIP:
        answer(app, FM_SKIPPED, key);
        break;
    case TUI_DO_UNUSABLE:
        answer(app, FM_UNUSABLE, key);
        break;
    case TUI_DO_MIXED:
        answer(app, FM_MIXED, key);
        break;
    case TUI_DO_SPLIT:
        tui_split(app);
        break;
    case TUI_DO_REMOVE:
        answer(app, FM_NO_CLASS, key);
        break;
    case TUI_DO_ASK_OPINION:
        tui_app_ask_opinion(app, app->item);
        break;
    case TUI_DO_OPEN:
        tui_app_open(app, app->view->id == binding->target ? TUI_VIEW_LABEL : binding->target);
        break;
    case TUI_DO_HELP:
        app->helping = true;
        break;
    case TUI_DO_GRAPHICS:
        tui_graphics_cycle(&app->display.graphics);
        tui_app_message(app, TUI_TONE_PLAIN, "pictures: %s",
                        tui_mode_name(app->display.graphics.mode));
        return TUI_EFFECT_REDRAW;
    case TUI_DO_REDRAW:
        return TUI_EFFECT_REDRAW;
    case TUI_DO_SUSPEND:
        return TUI_EFFECT_SUSPEND;
    case TUI_DO_QUIT:
        app->quitting = true;
        break;
    default:
        toggle_option(app, binding->action);
    }
    return TUI_EFFECT_NONE;
}

static bool may_repeat(TuiAction action)
{
    return action == TUI_DO_MOVE || action == TUI_DO_LEAP || action == TUI_DO_TURN_PAGE ||
           action == TUI_DO_ZOOM_IN || action == TUI_DO_ZOOM_OUT || action == TUI_DO_QUIT;
}

static TuiEffect act(TuiApp *app, const TuiBinding *binding, Keystroke key)
{
    if (is_held(key) && !may_repeat(binding->action))
        return TUI_EFFECT_NONE;
    if (binding->action == TUI_DO_ACCEPT && !may_answer(app, key))
        return TUI_EFFECT_NONE;
    if (binding->action == TUI_DO_STRIKE && !may_strike(app, key))
        return TUI_EFFECT_NONE;
    if ((key.key == TUI_KEY_ESCAPE || binding->action == TUI_DO_UNDO) && tui_app_drop_draft(app))
        return TUI_EFFECT_NONE;
    if (app->view->act && app->view->act(app, binding->action, key.key))
        return TUI_EFFECT_NONE;
    return default_action(app, binding, key);
}

/* While a name is being typed, keys edit it; a slip onto an arrow must not undo or skip. */
static bool edit(TuiApp *app, Keystroke key)
{
    const TuiBinding enter = {.action = TUI_DO_SUBMIT};
    if (tui_key_is_text(key.key))
        tui_prompt_type(&app->prompt, key.key);
    else if (key.key == TUI_KEY_BACKSPACE)
        tui_prompt_erase(&app->prompt);
    else if (key.key == TUI_KEY_TAB || key.key == TUI_KEY_RIGHT)
        tui_prompt_complete(&app->prompt, app->labels);
    else if (key.key == TUI_KEY_ESCAPE || key.key == TUI_CTRL('U') || key.key == TUI_CTRL('W'))
        tui_prompt_reset(&app->prompt);
    else if (key.key == TUI_KEY_ENTER)
        act(app, &enter, key);
    else
        return key.key >= TUI_KEY_UP && key.key <= TUI_KEY_BACK_TAB;
    return true;
}

/* A key on an empty prompt. If the name of a class starts with it, it is typed, and its command
 * needs Alt. */
static const TuiBinding *first_key(TuiApp *app, Keystroke key)
{
    const TuiBinding *binding = tui_binding_find(app->view->id, key.key);
    if (!binding && key.key & TUI_MODIFIED)
        return tui_binding_find(app->view->id, key.key & ~(TuiKey)TUI_MODIFIED);
    if (!app->view->prompt || !tui_key_is_text(key.key))
        return binding;
    if (binding && !tui_class_starts_with(app->labels, key.key, 1))
        return binding;

    const FmClass *class = app->view->answer ? tui_class_with_key(app->labels, key.key) : NULL;
    if (class && !tui_class_starts_with(app->labels, key.key, 2))
        answer(app, class->id, key);
    else if (!is_held(key))
        tui_prompt_type(&app->prompt, key.key);
    return NULL;
}

/* Returns whether that is all that the key does. */
static bool answer_question(TuiApp *app, Keystroke key)
{
    TuiConfirmAction *action = app->on_confirm;
    if (key.key == TUI_KEY_ENTER && (key.time < app->asked_at || is_held(key)))
        return true;
    tui_app_clear_message(app);
    if (key.key == TUI_KEY_ENTER)
        action(app);
    else if (key.key == TUI_KEY_ESCAPE)
        tui_prompt_reset(&app->prompt);
    return key.key == TUI_KEY_ENTER || key.key == TUI_KEY_ESCAPE;
}

static TuiEffect route(TuiApp *app, Keystroke key)
{
    const TuiBinding *binding = tui_binding_find(app->view->id, key.key);
    if (app->helping) {
        app->helping = is_held(key);
        const bool leaves = binding && binding->topic >= TUI_TOPIC_GO &&
                            binding->action != TUI_DO_HELP && key.key != TUI_KEY_ESCAPE;
        if (leaves)
            return act(app, binding, key);
        if (!tui_key_is_text(key.key) || !g_unichar_isalpha(key.key))
            return TUI_EFFECT_NONE;
    }
    if (app->on_confirm && answer_question(app, key))
        return TUI_EFFECT_NONE;
    if (key.stroke == TUI_STROKE_PRESS && app->tone != TUI_TONE_SAVED)
        tui_app_clear_message(app);

    if (tui_prompt_is_idle(&app->prompt))
        binding = first_key(app, key);
    else if (edit(app, key))
        binding = NULL;
    return binding ? act(app, binding, key) : TUI_EFFECT_NONE;
}

static void withdraw(TuiApp *app)
{
    tui_undo(app);
    if (app->tone != TUI_TONE_FAILURE && !app->on_confirm)
        tui_app_message(app, TUI_TONE_NOTICE, "a held key answers once: its repeat was withdrawn");
}

TuiEffect tui_dispatch(TuiDispatcher *dispatcher, TuiApp *app, TuiKey key, int64_t time)
{
    const TuiStroke stroke = tui_repeat_classify(&dispatcher->repeat, key, time);
    if (stroke == TUI_STROKE_REPEAT_DETECTED && dispatcher->last_press_committed)
        withdraw(app);

    const size_t steps = app->steps;
    const TuiEffect effect = route(app, (Keystroke){key, time, stroke});
    if (stroke == TUI_STROKE_PRESS)
        dispatcher->last_press_committed = app->steps > steps;
    return effect;
}

void tui_dispatch_click(TuiDispatcher *dispatcher, TuiApp *app, TuiPoint cell, bool dragged,
                        int64_t time)
{
    TuiPoint pixel;
    const TuiPictureSpec *spec = tui_canvas_locate(app->display.canvas, cell, &pixel);
    const bool on_scene = spec && tui_spec_is_scene(spec);
    if (!dragged)
        dispatcher->pressed_on_scene = on_scene;
    if (!spec || !app->view->pick || (dragged && !dispatcher->pressed_on_scene))
        return;
    const size_t source = fm_pool_item(app->pool, spec->item)->source;
    if (on_scene && app->view->point) {
        tui_app_clear_message(app);
        if (source == fm_pool_item(app->pool, app->item)->source)
            app->view->point(app, pixel, dragged);
        return;
    }
    if (dragged)
        return;
    const uint32_t item =
        on_scene ? fm_pool_item_at(app->pool, source, (uint32_t)pixel.x, (uint32_t)pixel.y)
                 : spec->item;
    const Keystroke click = {.time = time, .stroke = TUI_STROKE_PRESS};
    if (item != FM_NO_ITEM &&
        ((app->view != &tui_page_view && app->view != &tui_like_view) || may_strike(app, click))) {
        tui_app_clear_message(app);
        tui_prompt_reset(&app->prompt);
        app->view->pick(app, item);
    }
}
