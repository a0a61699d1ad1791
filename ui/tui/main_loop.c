/* The main loop: keys, a frame, and then the work that can wait. */
#include "tui/tui.h"

#include "base/text.h"
#include "session/more_like.h"
#include "session/progress.h"
#include "tui/file_watch.h"
#include "tui/key_dispatch.h"
#include "tui/prefetch.h"
#include "tui/term/input_thread.h"
#include "tui/term/wakeup.h"
#include "tui/views/app.h"

#include <signal.h>

enum {
    TMUX_PERIOD = G_TIME_SPAN_SECOND,
    REFRESH_PERIOD = 500 * G_TIME_SPAN_MILLISECOND,
    REFIT_POLL = 20 * G_TIME_SPAN_MILLISECOND,
    NEAR_REPLY_TIMEOUT = 40 * G_TIME_SPAN_MILLISECOND,
};

typedef struct {
    TuiApp *app;
    TuiKeyboard *keyboard;
    TuiDispatcher dispatcher;
    TuiPrefetch prefetch;
    TuiWatch watch;
    bool dirty;
    bool told_outgrown;
    const char *advice; /* the latest that was given */
    int64_t refresh_at, ask_tmux_at;
} Loop;

static void redraw_all(Loop *loop)
{
    TuiApp *app = loop->app;
    app->display.size = tui_terminal_measure(&app->display.graphics.cell);
    tui_seen_restart(&app->guard);
    tui_canvas_invalidate(app->display.canvas);
    tui_render_queue_clear_failures(app->display.queue);
    loop->dirty = true;
}

/* Replies that are on their way would be typed into the shell. Keys are dropped meanwhile. */
static void await_replies(Loop *loop)
{
    TuiAcks *acks = &loop->app->guard.acks;
    while (acks->pending > 0 && !tui_keyboard_hung_up(loop->keyboard)) {
        const int64_t deadline = tui_acks_expected_until(acks);
        g_autofree TuiInputEvent *event = tui_keyboard_take(loop->keyboard);
        if (event)
            tui_acks_receive(acks, event);
        else if (g_get_monotonic_time() < deadline)
            tui_wake_sleep(deadline);
        else
            return;
    }
}

static void suspend(Loop *loop)
{
    await_replies(loop);
    tui_terminal_leave();
    tui_wake_stop_job();
    tui_wake_take_signal(SIGCONT);
    tui_terminal_enter();
    redraw_all(loop);
}

static void take_signals(Loop *loop)
{
    if (tui_wake_take_signal(SIGTSTP))
        suspend(loop);
    if (tui_wake_take_signal(SIGCONT)) {
        tui_terminal_enter();
        redraw_all(loop);
    }
    if (tui_wake_take_signal(SIGWINCH))
        redraw_all(loop);
    if (tui_wake_ending_signal() || tui_keyboard_hung_up(loop->keyboard))
        loop->app->quitting = true;
}

static void handle_event(Loop *loop, const TuiInputEvent *event)
{
    TuiApp *app = loop->app;
    TuiEffect effect = TUI_EFFECT_NONE;
    if (tui_acks_receive(&app->guard.acks, event))
        return;
    if (event->input.kind == TUI_INPUT_KEY)
        effect = tui_dispatch(&loop->dispatcher, app, event->input.key, event->time);
    else if (event->input.kind == TUI_INPUT_CLICK || event->input.kind == TUI_INPUT_DRAG)
        tui_dispatch_click(&loop->dispatcher, app, event->input.cell,
                           event->input.kind == TUI_INPUT_DRAG, event->time);
    else if (event->input.kind == TUI_INPUT_PASTE)
        tui_app_message(app, TUI_TONE_NOTICE, "pasted text is ignored");
    else if (tui_graphics_receive(&app->display.graphics, &event->input))
        effect = TUI_EFFECT_REDRAW;
    else
        return;

    tui_acks_retry(&app->guard.acks, true);
    loop->dirty = true;
    if (effect == TUI_EFFECT_REDRAW)
        redraw_all(loop);
    else if (effect == TUI_EFFECT_SUSPEND)
        suspend(loop);
}

static void take_input(Loop *loop)
{
    for (TuiInputEvent *event; !loop->app->quitting && (event = tui_keyboard_take(loop->keyboard));
         g_free(event))
        handle_event(loop, event);
}

/* Any step may have brought in the work of others, so no view is drawn before this. */
static void catch_up(Loop *loop)
{
    TuiApp *app = loop->app;
    if (app->revision == fm_session_revision(app->session))
        return;
    tui_app_update(app, FM_NO_ITEM);
    if (fm_session_has_new_items(app->session) && !loop->told_outgrown) {
        tui_app_message(app, TUI_TONE_NOTICE, "imagery was added; quit and start again to see it");
        loop->told_outgrown = true;
    }
}

/* Returns when the canvas wants to be called again, or 0. */
static int64_t show_frame(Loop *loop)
{
    TuiApp *app = loop->app;
    if (loop->dirty) {
        catch_up(loop);
        tui_terminal_track_mouse(app->view->pick != NULL);
        tui_canvas_begin(app->display.canvas);
        app->live_map.patient = app->live_map.behind;
        app->live_map.behind = false;
        tui_draw_screen(app);
        loop->dirty = false;
    }
    const int64_t again = tui_canvas_present(app->display.canvas);
    tui_seen_frame(&app->guard, tui_canvas_shows_subjects(app->display.canvas));
    return again;
}

static bool update_statistics(TuiApp *app)
{
    if (app->statistics_revision == fm_session_revision(app->session))
        return false;
    app->statistics_revision = fm_session_revision(app->session);
    double shares[FM_MAX_CLASSES];
    fm_progress_shares(app->session, shares);
    for (size_t i = 0; i < fm_labels_class_count(app->labels); i++)
        app->shares[fm_labels_class_at(app->labels, i)->id] = shares[i];
    app->changes.length = fm_progress_changes(app->session, app->changes.counts, TUI_CHANGES_KEPT);
    return true;
}

/* Looks now and then for the other annotators' work, at the files and at tmux. Returns whether
 * anything is new. */
static bool refresh(Loop *loop)
{
    TuiApp *app = loop->app;
    TuiGraphics *graphics = &app->display.graphics;
    if (g_get_monotonic_time() >= loop->ask_tmux_at) {
        loop->ask_tmux_at = g_get_monotonic_time() + TMUX_PERIOD;
        if (tui_graphics_follow_tmux(graphics))
            redraw_all(loop);
    }
    if (graphics->advice != loop->advice &&
        (!app->message || !g_strcmp0(app->message, loop->advice))) {
        loop->advice = graphics->advice;
        tui_app_clear_message(app);
        if (loop->advice)
            tui_app_message(app, TUI_TONE_NOTICE, "%s", loop->advice);
        return true;
    }
    if (g_get_monotonic_time() >= loop->refresh_at) {
        loop->refresh_at = g_get_monotonic_time() + REFRESH_PERIOD;
        if (tui_watch(&loop->watch, app))
            return true;
    }
    return loop->dirty || app->revision != fm_session_revision(app->session);
}

static void run(Loop *loop)
{
    for (;;) {
        take_input(loop);
        take_signals(loop);
        if (loop->app->quitting)
            return;
        const int64_t again = show_frame(loop);
        const int64_t retry_at = tui_acks_retry(&loop->app->guard.acks, false);
        if (again && again < G_MAXINT64)
            tui_wake_sleep(again);
        else if (!fm_model_prepare(fm_session_model(loop->app->session)))
            tui_wake_sleep(g_get_monotonic_time() + REFIT_POLL); /* keys are served meanwhile */
        else if (update_statistics(loop->app) || loop->app->live_map.behind || refresh(loop))
            loop->dirty = true;
        else if (!tui_prefetch_step(&loop->prefetch, loop->app))
            tui_wake_sleep(MIN(loop->refresh_at, retry_at));
    }
}

/* A terminal close by answers at once, and its first picture is then in the right mode. */
static void query_terminal(Loop *loop)
{
    TuiApp *app = loop->app;
    const int64_t deadline = g_get_monotonic_time() + NEAR_REPLY_TIMEOUT;
    tui_terminal_send(tui_graphics_queries(&app->display.graphics));
    app->guard.acks = tui_acks_new();
    if (app->guard.acks.route == TUI_ROUTE_DIRECT)
        tui_acks_request(&app->guard.acks);
    redraw_all(loop);
    tui_app_open(app, app->example ? TUI_VIEW_LIKE : TUI_VIEW_LABEL);
    loop->advice = app->display.graphics.advice;
    if (loop->advice && !app->message)
        tui_app_message(app, TUI_TONE_NOTICE, "%s", loop->advice);
    while (app->guard.acks.pending > 0 && g_get_monotonic_time() < deadline) {
        tui_wake_sleep(deadline);
        take_input(loop);
    }
}

static bool run_on_terminal(TuiApp *app, GError **error)
{
    if (!tui_terminal_open(error))
        return false;
    Loop loop = {.app = app, .keyboard = tui_keyboard_new(error)};
    if (loop.keyboard) {
        query_terminal(&loop);
        run(&loop);
        await_replies(&loop);
        tui_keyboard_free(loop.keyboard);
    }
    tui_terminal_close();
    return loop.keyboard != NULL;
}

static bool run_app(TuiApp *app, GError **error)
{
    if (!tui_wake_start(tui_terminal_rescue, error))
        return false;
    app->display.queue = tui_render_queue_new(app->pool);
    app->display.canvas = tui_canvas_new(app->display.queue, app->pool);
    app->prompt.text = g_string_new(NULL);

    const bool ran = run_on_terminal(app, error);

    tui_app_close_view(app);
    tui_app_clear_message(app);
    g_string_free(app->prompt.text, true);
    tui_live_map_clear(&app->live_map);
    tui_spectra_clear(&app->display.spectra);
    tui_canvas_free(app->display.canvas);
    tui_render_queue_free(app->display.queue);
    tui_wake_stop();
    return ran;
}

/* How much is saved, and the command that is likely to come next. */
static void say_goodbye(const TuiApp *app, const TuiOptions *options)
{
    const size_t labeled = fm_labels_totals(app->labels).labeled;
    const bool plain = fm_text_matches(options->session, "^[a-z0-9_./+-]*$");
    g_autofree char *path = plain ? g_strdup(options->session) : g_shell_quote(options->session);
    const char *output = !tui_item_has_scene(app->pool, 0) ? "-o labels.csv"
                         : fm_geo_of_item(app->pool, 0)    ? "--format geotiff -o maps"
                                                           : "--format mask -o maps";
    fm_reporter_note(options->reporter, "%s label%s saved. To go on: fieldmark label %s",
                     fm_text_count(labeled).text, fm_text_plural(labeled), path);
    if (labeled > 1)
        fm_reporter_note(options->reporter, "For the class of all %s items: fieldmark export %s %s",
                         fm_text_count(fm_pool_size(app->pool)).text, path, output);
}

static bool read_example(TuiApp *app, const TuiOptions *options, GError **error)
{
    return !options->like || (app->example = fm_example_vector(app->session, options->like, error));
}

bool tui_run(const TuiOptions *options, GError **error)
{
    g_autofree TuiApp *app = g_new0(TuiApp, 1);
    if (!tui_graphics_init(&app->display.graphics, options->graphics, error) ||
        !tui_terminal_check(error))
        return false;
    app->session =
        fm_session_open(options->session, options->annotator, FM_OPEN_WRITE | FM_OPEN_MODEL, error);
    if (!app->session)
        return false;
    app->pool = fm_session_pool(app->session);
    app->labels = fm_session_label_state(app->session);
    app->display.pool = app->pool;
    app->legend = (TuiLegend){app->labels, app->shares, &app->prompt};
    app->changes.pool_size = fm_pool_size(app->pool);
    const bool ran = fm_session_verify(app->session, options->reporter, error) &&
                     read_example(app, options, error) && run_app(app, error) &&
                     tui_watch_rescue(app, options->session, error);
    if (ran && !fm_session_displaced(app->session))
        say_goodbye(app, options);
    g_free(app->example);
    fm_session_free(app->session);

    /* Whoever sent the signal learns that it ended us. An interrupt is a way to quit. */
    const int number = tui_wake_ending_signal();
    if (number && number != SIGINT)
        raise(number);
    return ran;
}
