/* The whole screen: the lines that every view has, around the view's body or the help. */
#include "tui/views/app.h"

#include "base/text.h"
#include "pool/item_geometry.h"
#include "session/final_labels.h"

enum {
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 12,
    ANNOTATOR_WIDTH = 16,
    TREND_ROOM = 26,
    HINT_GAP = 2,
    FELT_PREDICTIONS = 100000,
};

/* The item's name comes first and as export writes it, for scripts. */
static void draw_top(const TuiApp *app, TuiPen pen)
{
    tui_put_right(&pen, TUI_QUIET, " labeled of %s", fm_text_count(fm_pool_size(app->pool)).text);
    tui_put_right(&pen, TUI_STRONG, "%s",
                  fm_text_count(fm_labels_totals(app->labels).labeled).text);
    tui_put_right(&pen, TUI_FAINT, " · ");

    const char *who = fm_session_annotator(app->session);
    TuiPen field = pen;
    field.x = MAX(pen.end - MIN(tui_text_width(who), ANNOTATOR_WIDTH), pen.x);
    pen.end = field.x - 2;
    tui_put(&field, TUI_QUIET, who);

    g_autoptr(GString) name = g_string_new(NULL);
    if (app->item != FM_NO_ITEM)
        fm_pool_append_name(app->pool, app->item, name);
    const FmRect point = app->display.subject.point;
    const char *place = point.width ? strrchr(name->str, '#') : NULL;
    if (place)
        g_string_append_printf(g_string_truncate(name, (size_t)(place - name->str)), "#%u,%u",
                               point.x, point.y);
    tui_put_tail(&pen, TUI_STRONG, name->len ? name->str : app->view->title);
}

static void draw_message(const TuiApp *app, TuiPen pen)
{
    if (app->message) {
        const TuiStyle styles[] = {TUI_PLAIN, TUI_GOOD, TUI_NOTICE, TUI_ALARM};
        tui_put(&pen, styles[app->tone], app->message);
    } else if (app->view == &tui_label_view && app->item != FM_NO_ITEM && !app->helping &&
               fm_labels_totals(app->labels).labeled == 0) {
        tui_put(&pen, TUI_PLAIN,
                fm_pool_region_size(app->pool) ? "What is most of the outlined area? "
                                               : "What is this? ");
        tui_put(&pen, TUI_PLAIN,
                fm_labels_class_count(app->labels) ? "Press a class's digit, or type a name."
                                                   : "Type a name for it, and press Enter.");
    }
    if (pen.end - pen.x >= TREND_ROOM && app->view != &tui_progress_view)
        tui_put_trend(&pen, &app->changes);
}

static void put_completion(const TuiApp *app, TuiPen *pen, const FmClass *class)
{
    const char *typed = app->prompt.text->str;
    const glong length = g_utf8_strlen(typed, -1);
    g_autofree char *folded = fm_text_fold(typed);
    if (g_str_has_prefix(class->folded, folded) && length <= g_utf8_strlen(class->name, -1))
        tui_put(pen, TUI_QUIET, g_utf8_offset_to_pointer(class->name, length));
    else
        tui_putf(pen, TUI_QUIET, " %s", class->name);
    tui_put(pen, TUI_PLAIN, " ");
    tui_put_chip(pen, class);
}

static void put_candidates(const TuiApp *app, TuiPen *pen)
{
    for (size_t i = 0; i < fm_labels_class_count(app->labels); i++) {
        const FmClass *class = fm_labels_class_at(app->labels, i);
        if (tui_prompt_allows(&app->prompt, class))
            tui_putf(pen, TUI_QUIET, "  %s", class->name);
    }
}

static void draw_prompt(const TuiApp *app, TuiPen pen)
{
    const TuiPrompt *prompt = &app->prompt;
    if (app->helping)
        return;
    tui_putf(&pen, TUI_ACCENT, "%s> ", prompt->literal ? "new class" : app->view->prompt);
    pen.end--;
    tui_put_tail(&pen, TUI_STRONG, prompt->text->str);
    pen.end++;
    tui_put(&pen, TUI_ACCENT, "▏");
    if (!app->view->answer)
        return;

    const TuiMatch match = tui_prompt_match(prompt, app->labels);
    if (match.kind == TUI_MATCH_CLASS)
        put_completion(app, &pen, match.class);
    else if (match.kind == TUI_MATCH_SEVERAL)
        put_candidates(app, &pen);
    else if (match.kind == TUI_MATCH_NEW && !prompt->literal)
        tui_put(&pen, TUI_FAINT, "  a new class");
}

static void put_hint(TuiPen *pen, const char *keys, const char *hint)
{
    if (tui_text_width(keys) + 1 + tui_text_width(hint) > pen->end - pen->x)
        return;
    tui_put(pen, TUI_PLAIN, keys);
    if (*hint)
        tui_putf(pen, TUI_QUIET, " %s", hint);
    pen->x += g_str_equal(hint, "or") ? 1 : HINT_GAP;
}

/* The view's own keys; and while labeling, as many of the other views as there is room for. */
static void put_view_hints(const TuiApp *app, TuiPen *pen)
{
    const bool mapped = tui_item_has_scene(app->pool, app->item);
    for (int pass = 0; pass < 2; pass++) {
        for (const TuiBinding *binding = tui_bindings; binding->name; binding++) {
            const bool own = tui_views_include(binding->hinted, app->view->id) &&
                             (binding->action != TUI_DO_OPEN ||
                              !tui_app_why_not(app, (TuiViewId)binding->argument));
            const bool other = binding->action == TUI_DO_OPEN && !binding->hinted &&
                               app->view == &tui_label_view &&
                               (mapped || binding->argument != TUI_VIEW_MAP);
            g_auto(GStrv) names = g_strsplit(binding->name, "  ", 2);
            if (pass == 0 ? own : other)
                put_hint(pen, names[0], binding->hint);
        }
    }
}

static void draw_hints(const TuiApp *app, TuiPen pen)
{
    if (app->helping) {
        put_hint(&pen, "Esc", "back");
        put_hint(&pen, "man fieldmark", "has the rest");
    } else if (app->on_confirm) {
        put_hint(&pen, "Enter", "yes");
        put_hint(&pen, "Esc", "no");
    } else if (!tui_prompt_is_idle(&app->prompt)) {
        put_hint(&pen, "Enter", "commit");
        put_hint(&pen, "Tab", "complete");
        put_hint(&pen, "Esc", "clear");
    } else {
        put_view_hints(app, &pen);
    }
}

static void show_progress(void *data, const char *stage, size_t done, size_t total)
{
    const TuiSize size = ((const TuiApp *)data)->display.size;
    if (total < FELT_PREDICTIONS || done == total)
        return;
    TuiPen pen = tui_pen((TuiBox){1, 0, size.width - 2, size.height}, size.height - 3);
    tui_putf(&pen, TUI_NOTICE, "%s %s items…", stage, fm_text_count(total - done).text);
    tui_put_repeated(&pen, TUI_PLAIN, " ", size.width);
    tui_terminal_update(false);
}

void tui_predict_all(TuiApp *app)
{
    fm_final_labels_prepare(app->session, &(FmReporter){.progress = show_progress, .data = app});
}

void tui_draw_screen(TuiApp *app)
{
    TuiBox screen = {1, 0, app->display.size.width - 2, app->display.size.height};
    if (app->display.size.width < LEAST_WIDTH || app->display.size.height < LEAST_HEIGHT) {
        tui_paint_notice(screen, TUI_NOTICE, "This window is too small; 80x24 is pleasant.");
        return;
    }
    if (app->helping)
        tui_draw_help(app->view->id, app->view->title, tui_display_body(&app->display));
    else
        app->view->draw(app);

    draw_top(app, tui_pen(screen, 0));
    draw_hints(app, tui_pen(screen, screen.height - 1));
    /* The end of a long error says what to do, so it may take the prompt's line. */
    if (app->tone == TUI_TONE_FAILURE && tui_text_width(app->message) > screen.width) {
        tui_paint_notice((TuiBox){0, screen.height - 3, app->display.size.width, 2}, TUI_ALARM,
                         app->message);
        return;
    }
    draw_message(app, tui_pen(screen, screen.height - 3));
    draw_prompt(app, tui_pen(screen, screen.height - 2));
}
