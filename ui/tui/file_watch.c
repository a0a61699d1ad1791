#include "tui/file_watch.h"

#include "base/text.h"

static void tell_lost_items(TuiApp *app, size_t before)
{
    const GArray *lost = fm_pool_lost(app->pool);
    tui_canvas_invalidate(app->display.canvas);
    const bool on_show = app->item != FM_NO_ITEM && fm_pool_is_lost(app->pool, app->item);
    tui_app_update(app, on_show ? app->item : FM_NO_ITEM);
    if (lost->len == 0 || lost->len < before) {
        tui_app_message(app, TUI_TONE_NOTICE, "%s item%s came back",
                        fm_text_count(before - lost->len).text, fm_text_plural(before - lost->len));
        return;
    }
    const FmItem *first = fm_pool_item(app->pool, g_array_index(lost, uint32_t, 0));
    const FmItem *last = fm_pool_item(app->pool, g_array_index(lost, uint32_t, lost->len - 1));
    tui_app_message(app, TUI_TONE_NOTICE, "%s item%s set aside, missing or changed: %s%s",
                    fm_text_count(lost->len).text, fm_text_plural(lost->len),
                    fm_pool_source(app->pool, first->source)->files[0].path,
                    first->source == last->source ? "" : " and others");
}

bool tui_watch(TuiWatch *watch, TuiApp *app)
{
    g_autoptr(GError) error = NULL;
    fm_session_refresh(app->session, &error); /* other failures show when they next matter */
    fm_session_recheck(app->session, app->item);
    const TuiWatch told = *watch;
    watch->displaced = fm_session_displaced(app->session);
    if (watch->displaced != told.displaced) {
        if (!watch->displaced)
            tui_app_message(app, TUI_TONE_NOTICE,
                            "the session file is back, and answers are saved again");
        else if (app->tone != TUI_TONE_FAILURE)
            tui_app_message(app, TUI_TONE_FAILURE, "%s", error->message);
        return true;
    }
    if (watch->displaced)
        return false;

    if (fm_pool_lost(app->pool)->len != told.lost_items) {
        tell_lost_items(app, told.lost_items); /* which may come upon more */
        watch->lost_items = fm_pool_lost(app->pool)->len;
        return true;
    }
    watch->outgrown = fm_session_has_new_items(app->session);
    if (watch->outgrown && !told.outgrown) {
        tui_app_message(app, TUI_TONE_NOTICE, "imagery was added; quit and start again to see it");
        return true;
    }
    const size_t events = fm_labels_lost_events(app->labels);
    watch->gaps = events > 0;
    if (watch->gaps == told.gaps)
        return false;
    tui_app_message(app, TUI_TONE_NOTICE, "the log lacks %s event%s; fieldmark status says more",
                    fm_text_count(events).text, fm_text_plural(events));
    return true;
}

bool tui_watch_rescue(TuiApp *app, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (fm_session_refresh(app->session, &cause) || !fm_session_displaced(app->session))
        return true;
    *strrchr(cause->message, ';') = '\0'; /* without its advice to quit */

    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *ending = g_date_time_format(now, ".rescued-%Y%m%d-%H%M%S-%f.fm");
    g_autofree char *beside = g_strconcat(path, ending, NULL);
    g_autofree char *name = g_path_get_basename(beside);
    g_autofree char *at_home = g_build_filename(g_get_home_dir(), name, NULL);

    /* The session's folder may be what was moved. */
    const bool is_beside = fm_session_rescue(app->session, beside, NULL);
    if (!is_beside && !fm_session_rescue(app->session, at_home, error)) {
        g_prefix_error(error, "%s, and its work could not be rescued: ", cause->message);
        return false;
    }
    return fm_fail(error, FM_ERROR_IO,
                   "%s. Its work is in the session %s; put that in its place, or import it",
                   cause->message, is_beside ? beside : at_home);
}
