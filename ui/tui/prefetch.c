#include "tui/prefetch.h"

enum {
    BETWEEN_LETTERS = 40 * G_TIME_SPAN_MILLISECOND
};

bool tui_prefetch_step(TuiPrefetch *prefetch, TuiApp *app)
{
    if (!app->view->prefetch || !app->guard.shown_at)
        return false;
    const int64_t start = g_get_monotonic_time();
    const int32_t typed_class = tui_prompt_class(&app->prompt, app->labels);
    if (prefetch->shown_at != app->guard.shown_at ||
        (typed_class != prefetch->typed_class && typed_class != FM_NO_CLASS)) {
        tui_render_queue_cancel(app->display.queue, TUI_PRIORITY_PREFETCH);
        *prefetch = (TuiPrefetch){
            .shown_at = app->guard.shown_at,
            .typed_class = typed_class,
            .deadline = MAX(app->guard.shown_at + TUI_MIN_VIEWING_TIME, start + BETWEEN_LETTERS),
            .cost =
                prefetch->cost - prefetch->cost / 8, /* decays, so one slow run does not stop all */
        };
    }
    if (start + 2 * prefetch->cost > prefetch->deadline)
        return false;
    if (!app->view->prefetch(app, prefetch->rank++))
        prefetch->deadline = 0;
    prefetch->cost = g_get_monotonic_time() - start;
    return true;
}
