/* The main loop: keys, a frame, and then the work that can wait. */
#include "tui/tui.h"

#include "base/text.h"
#include "session/more_like.h"
#include "session/progress.h"
#include "tui/file_watch.h"
#include "tui/key_dispatch.h"
#include "tui/term/event_queue.h"

#include <signal.h>

enum {
    TMUX_PERIOD = G_TIME_SPAN_SECOND,
    REFRESH_PERIOD = 500 * G_TIME_SPAN_MILLISECOND,
    REFIT_POLL = 20 * G_TIME_SPAN_MILLISECOND,
    NEAR_REPLY_TIMEOUT = 40 * G_TIME_SPAN_MILLISECOND,
    BETWEEN_LETTERS = 40 * G_TIME_SPAN_MILLISECOND,
};

typedef struct {
    int64_t shown_at;    /* of the picture on show */
    int32_t typed_class; /* the class on the prompt, or FM_NO_CLASS */
    int64_t deadline;
    size_t rank;
    int64_t cost; /* of the last lookahead */
} Prefetch;

typedef struct {
    TuiApp *app;
    TuiRenderQueue *queue;
    Prefetch prefetch;
    TuiWatch watch;
    bool dirty;
    const char *advice; /* the latest that was given */
    size_t statistics_revision;
    int64_t refresh_at, ask_tmux_at;
} Loop;

/* Replies that are on their way would be typed into the shell. Keys are dropped meanwhile. */
static void await_replies(TuiApp *app)
{
    TuiAcks *acks = &app->guard.acks;
    for (TuiEvent *event;
         acks->pending > 0 && (event = tui_events_next(tui_acks_expected_until(acks)));
         g_free(event)) {
        tui_acks_receive(acks, event);
        app->quitting |= event->kind == TUI_EVENT_HANG_UP;
    }
}

static void handle_signal(TuiApp *app, int number)
{
    if (number == SIGTSTP) {
        await_replies(app);
        tui_terminal_leave();
        tui_events_stop_job();
    }
    if (number == SIGTSTP || number == SIGCONT)
        tui_terminal_enter();
    app->quitting |= tui_events_ending_signal() != 0;
    tui_app_redraw_all(app);
}

static void handle_event(Loop *loop, const TuiEvent *event)
{
    TuiApp *app = loop->app;
    if (tui_acks_receive(&app->guard.acks, event))
        return;
    app->quitting |= event->kind == TUI_EVENT_HANG_UP;
    if (event->kind == TUI_EVENT_KEY)
        tui_dispatch_key(app, event);
    else if (event->kind == TUI_EVENT_CLICK || event->kind == TUI_EVENT_DRAG)
        tui_dispatch_mouse(app, event);
    else if (event->kind == TUI_EVENT_PASTE)
        tui_app_message(app, TUI_TONE_NOTICE, "pasted text is ignored");
    else if (event->kind == TUI_EVENT_SIGNAL)
        handle_signal(app, event->signal);
    else if (event->kind == TUI_EVENT_REPLY &&
             tui_graphics_receive(&app->display.graphics, event->reply))
        tui_app_redraw_all(app);
    else
        return;
    tui_acks_retry(&app->guard.acks, event->kind != TUI_EVENT_SIGNAL);
    loop->dirty = true;
}

/* Waits for one until `deadline`, and handles all that there are. */
static void take_events(Loop *loop, int64_t deadline)
{
    for (TuiEvent *event; !loop->app->quitting && (event = tui_events_next(deadline));
         deadline = 0) {
        handle_event(loop, event);
        g_free(event);
    }
}

/* Returns when the canvas wants to be called again, or 0. */
static int64_t show_frame(Loop *loop)
{
    TuiApp *app = loop->app;
    if (loop->dirty) {
        if (app->revision != fm_session_revision(app->session)) /* perhaps by the work of others */
            tui_app_update(app, FM_NO_ITEM);
        tui_terminal_track_mouse(app->view->point || app->view->is_sheet);
        tui_canvas_begin(app->display.canvas);
        tui_draw_screen(app);
        loop->dirty = false;
    }
    const int64_t again = tui_canvas_present(app->display.canvas);
    tui_seen_frame(&app->guard, tui_canvas_subjects(app->display.canvas) == TUI_SUBJECTS_SHOWN);
    return again;
}

static bool update_statistics(Loop *loop)
{
    TuiApp *app = loop->app;
    if (loop->statistics_revision == fm_session_revision(app->session))
        return false;
    loop->statistics_revision = fm_session_revision(app->session);
    double shares[FM_MAX_CLASSES];
    fm_progress_shares(app->session, shares);
    for (size_t i = 0; i < fm_labels_class_count(app->labels); i++)
        app->shares[fm_labels_class_at(app->labels, i)->id] = shares[i];
    app->changes.length = fm_progress_changes(app->session, app->changes.counts, TUI_CHANGES_KEPT);
    return true;
}

/* Shows how to get better pictures, when that changes and the line is free. */
static bool give_advice(Loop *loop)
{
    TuiApp *app = loop->app;
    if (app->display.graphics.advice == loop->advice ||
        (app->message && g_strcmp0(app->message, loop->advice) != 0))
        return false;
    loop->advice = app->display.graphics.advice;
    tui_app_clear_message(app);
    if (loop->advice)
        tui_app_message(app, TUI_TONE_NOTICE, "%s", loop->advice);
    return true;
}

/* Looks now and then at tmux, at the files and for the other annotators' work. Returns whether
 * anything is new. */
static bool refresh(Loop *loop)
{
    TuiApp *app = loop->app;
    const int64_t now = g_get_monotonic_time();
    if (now >= loop->ask_tmux_at) {
        loop->ask_tmux_at = now + TMUX_PERIOD;
        if (tui_graphics_follow_tmux(&app->display.graphics)) {
            tui_app_redraw_all(app);
            return true;
        }
    }
    if (now >= loop->refresh_at) {
        loop->refresh_at = now + REFRESH_PERIOD;
        if (tui_watch(&loop->watch, app))
            return true;
    }
    return give_advice(loop) || app->revision != fm_session_revision(app->session);
}

/* Looks ahead once for the likely next pictures, if there is time, and returns whether it did. The
 * model serves one thread, so that would delay a key. It is done only when none is due: in a
 * picture's minimum viewing time, and just after a letter of a name is typed. */
static bool prefetch_once(Loop *loop)
{
    TuiApp *app = loop->app;
    Prefetch *prefetch = &loop->prefetch;
    if (!app->view->prefetch || !app->guard.shown_at)
        return false;
    const int64_t start = g_get_monotonic_time();
    const FmClass *typed = tui_prompt_match(&app->prompt, app->labels).class;
    if (prefetch->shown_at != app->guard.shown_at ||
        (typed && typed->id != prefetch->typed_class)) {
        tui_render_queue_cancel(loop->queue, TUI_PRIORITY_PREFETCH);
        /* The cost decays, so that one slow lookahead does not stop them all. */
        *prefetch =
            (Prefetch){app->guard.shown_at, typed ? typed->id : FM_NO_CLASS,
                       MAX(app->guard.shown_at + TUI_MIN_VIEWING_TIME, start + BETWEEN_LETTERS),
                       .cost = prefetch->cost * 7 / 8};
    }
    if (start + 2 * prefetch->cost > prefetch->deadline)
        return false;
    if (!app->view->prefetch(app, prefetch->rank++))
        prefetch->deadline = 0;
    prefetch->cost = g_get_monotonic_time() - start;
    return true;
}

/* Shows the frame, or does one piece of the work that can wait. Returns until when to sleep. */
static int64_t step(Loop *loop)
{
    TuiApp *app = loop->app;
    const int64_t again = show_frame(loop), retry_at = tui_acks_retry(&app->guard.acks, false);
    if (again)
        return again;
    if (!fm_model_prepare(fm_session_model(app->session)))
        return g_get_monotonic_time() + REFIT_POLL; /* keys are served meanwhile */
    loop->dirty = tui_live_map_catch_up(&app->pane.live_map, app->session) ||
                  update_statistics(loop) || refresh(loop);
    return loop->dirty || prefetch_once(loop) ? 0 : MIN(loop->refresh_at, retry_at);
}

static void run(TuiApp *app)
{
    Loop loop = {app, tui_render_queue_new(app->pool), .dirty = true};
    app->display.canvas = tui_canvas_new(loop.queue);
    app->prompt.text = g_string_new(NULL);

    /* A terminal close by answers at once, and its first picture is then in the right mode. */
    const int64_t deadline = g_get_monotonic_time() + NEAR_REPLY_TIMEOUT;
    tui_terminal_send(tui_graphics_queries(&app->display.graphics));
    app->guard.acks = tui_acks_new();
    if (app->guard.acks.route == TUI_ROUTE_DIRECT)
        tui_acks_request(&app->guard.acks);
    tui_app_redraw_all(app);
    tui_app_open(app, app->example ? TUI_VIEW_LIKE : TUI_VIEW_LABEL);
    give_advice(&loop);
    while (app->guard.acks.pending > 0 && g_get_monotonic_time() < deadline)
        take_events(&loop, deadline);

    for (take_events(&loop, 0); !app->quitting;)
        take_events(&loop, step(&loop));
    await_replies(app);

    tui_app_close_view(app);
    tui_app_clear_message(app);
    g_string_free(app->prompt.text, true);
    g_free(app->pane.live_map.pixels);
    tui_spectra_clear(&app->pane.spectra);
    tui_canvas_free(app->display.canvas);
    tui_render_queue_free(loop.queue);
}

static bool run_on_terminal(TuiApp *app, GError **error)
{
    if (!tui_events_start(error))
        return false;
    const bool opened = tui_terminal_open(error);
    if (opened)
        run(app);
    tui_events_stop(); /* first, or it could be left waiting for a whole line of input */
    if (opened)
        tui_terminal_close();
    return opened;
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

bool tui_run(const TuiOptions *options, GError **error)
{
    g_autofree TuiApp *app = g_new0(TuiApp, 1);
    if (!tui_graphics_init(&app->display.graphics, options->graphics, error) ||
        !tui_terminal_check(error))
        return false;
    app->session = fm_session_open(options->session, options->annotator,
                                   FM_OPEN_WRITE | FM_OPEN_RESCUABLE, error);
    if (!app->session)
        return false;
    app->pool = fm_session_pool(app->session);
    app->labels = fm_session_label_state(app->session);
    app->display.pool = app->pool;
    app->legend = (TuiLegend){app->labels, app->shares, &app->prompt};
    app->pane = (TuiPane){app->session, &app->display, .legend = &app->legend};
    app->changes.pool_size = fm_pool_size(app->pool);
    const bool ran = fm_session_verify(app->session, options->reporter, error) &&
                     (!options->like ||
                      (app->example = fm_example_vector(app->session, options->like, error))) &&
                     run_on_terminal(app, error) && tui_watch_rescue(app, options->session, error);
    if (ran && !fm_session_displaced(app->session))
        say_goodbye(app, options);
    g_free(app->example);
    fm_session_free(app->session);

    /* Whoever sent the signal learns that it ended us. An interrupt is a way to quit. */
    const int number = tui_events_ending_signal();
    if (number && number != SIGINT)
        raise(number);
    return ran;
}
