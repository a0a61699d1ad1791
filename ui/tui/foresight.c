#include "tui/foresight.h"

enum {
    BETWEEN_LETTERS = 40 * G_TIME_SPAN_MILLISECOND
};

bool tui_foresee(TuiForesight *foresight, TuiApp *app)
{
    if (!app->view->look_ahead || !app->shown_at)
        return false;
    const int64_t start = g_get_monotonic_time();
    const int32_t spelled = tui_prompt_class(&app->prompt, app->labels);
    if (foresight->shown_at != app->shown_at ||
        (spelled != foresight->spelled && spelled != FM_NO_CLASS)) {
        tui_darkroom_cancel(app->darkroom, TUI_WANTED_SOON);
        *foresight = (TuiForesight){
            .shown_at = app->shown_at,
            .spelled = spelled,
            .deadline = MAX(app->shown_at + TUI_GLANCE, start + BETWEEN_LETTERS),
            .cost = foresight->cost - foresight->cost / 8, /* one slow look does not end them */
        };
    }
    if (start + 2 * foresight->cost > foresight->deadline)
        return false;
    if (!app->view->look_ahead(app, foresight->rank++))
        foresight->deadline = 0;
    foresight->cost = g_get_monotonic_time() - start;
    return true;
}
