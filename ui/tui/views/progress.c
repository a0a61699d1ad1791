/* Is it time to stop? What to do next, what recent answers changed, what the audit found, and who
 * has done what. */
#include "session/progress.h"
#include "assess/target.h"
#include "base/text.h"
#include "tui/views/app.h"

#include <math.h>

enum {
    NAME_WIDTH = 14,
    CELL_WIDTH = 4,
    SUMMARY_WIDTH = 31,
    MOST_ANNOTATORS = 8,
};

typedef struct {
    FmAssessment audit;
    char *advice;
    double target;
    GArray *annotators;
    size_t first_row, first_column; /* of the confusion table */
} Progress;

static void close_progress(TuiApp *app)
{
    Progress *progress = app->state;
    fm_assessment_clear(&progress->audit);
    g_clear_pointer(&progress->advice, g_free);
    g_clear_pointer(&progress->annotators, g_array_unref);
}

/* What raises the accuracy: it starts with the commonest error, if the audit has found one. */
static void append_remedies(const TuiApp *app, const FmAssessment *audit, GString *text)
{
    size_t worst = 0, most = 0;
    for (size_t cell = 0, columns = audit->classes + 1; cell < audit->classes * columns; cell++) {
        if (cell % columns != cell / columns && cell % columns < audit->classes &&
            audit->confusion[cell] > most) {
            worst = cell;
            most = audit->confusion[cell];
        }
    }
    if (most > 1)
        g_string_append_printf(text, "Most often, %s is taken for %s. ",
                               audit->per_class[worst / (audit->classes + 1)].name,
                               audit->per_class[worst % (audit->classes + 1)].name);
    g_string_append(text,
                    !tui_trend_is_settled(&app->changes)
                        ? "Go on labeling (Esc): the predictions have not settled."
                    : fm_population_is_of_pixels(app->pool)
                        ? "Draw over what is wrong on the map (^O), or check the least sure (!)."
                        : "Check the least sure (!): most errors are among them.");
}

static char *advise(const TuiApp *app, const FmPopulation *population)
{
    const Progress *progress = app->state;
    GString *text = g_string_new(NULL);
    const FmAdvice advice = progress->target > 0
                                ? fm_target_advise(population, &progress->audit, progress->target,
                                                   tui_trend_is_settled(&app->changes))
                                : (FmAdvice){.step = FM_STEP_LABEL};
    const FmCountText answers = fm_text_count(advice.answers);
    if (advice.step == FM_STEP_DONE)
        g_string_append(text, "The target is proven. 'fieldmark report' writes it up.");
    else if (advice.step == FM_STEP_AUDIT)
        g_string_append_printf(text, "Audit about %s more %s.", answers.text,
                               fm_population_is_of_pixels(app->pool)
                                   ? "points (%)"
                                   : "items, by the page ($) or blind (%)");
    else if (advice.step == FM_STEP_MEND)
        g_string_append_printf(
            text,
            advice.items > FM_ITEMS_PER_PLAN
                ? "Check the least sure (!): perhaps %s, but look here again after a few pages."
                : "Check about %s of the least sure (!).",
            fm_text_count(advice.items).text);
    else if (progress->target > 0 && !fm_population_is_of_pixels(app->pool))
        g_string_append(text, "Go on labeling (Esc): for now, that mends most per key.");
    else
        append_remedies(app, &progress->audit, text);
    if (advice.answers && advice.step != FM_STEP_AUDIT)
        g_string_append_printf(text, " Then about %s audit answers.", answers.text);
    if (progress->target == 0)
        g_string_append(text, " For a plan, type the accuracy that you need.");
    return g_string_free(text, false);
}

static void update(TuiApp *app, G_GNUC_UNUSED uint32_t focus)
{
    Progress *progress = app->state;
    close_progress(app);
    progress->target = fm_session_target(app->session);
    progress->audit = (FmAssessment){.accuracy.value = NAN};
    g_autoptr(GArray) sample = fm_sample_units(app->labels);
    g_autoptr(FmPopulation) population = NULL;
    if (sample->len || progress->target > 0) {
        tui_predict_all(app);
        population = fm_population_new(app->session, false, NULL);
        fm_assess_audit(&progress->audit, population, sample);
    }
    progress->advice = advise(app, population);
    progress->annotators = fm_progress_annotators(app->labels);
}

static void set_target(TuiApp *app)
{
    char *end;
    const double percent = g_ascii_strtod(g_strdelimit(app->prompt.text->str, ",", '.'), &end);
    const bool is_valid = end > app->prompt.text->str && end[strspn(end, " %")] == '\0' &&
                          (percent == 0 || (percent >= 1 && percent < 100));
    g_autoptr(GError) error = NULL;
    tui_prompt_reset(&app->prompt);
    if (!is_valid)
        tui_app_message(app, TUI_TONE_NOTICE, "a target is a percentage under 100, such as 99.5");
    else if (!fm_session_set_target(app->session, percent / 100, &error))
        tui_app_message(app, TUI_TONE_FAILURE, "NOT SAVED: %s", error->message);
    else
        update(app, FM_NO_ITEM);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Progress *progress = app->state;
    if (action == TUI_DO_SUBMIT)
        set_target(app);
    if (action != TUI_DO_MOVE)
        return action == TUI_DO_SUBMIT;
    size_t *first =
        key == TUI_KEY_UP || key == TUI_KEY_DOWN ? &progress->first_row : &progress->first_column;
    *first =
        tui_grid_move((TuiGrid){.columns = 1, .rows = 1}, *first, progress->audit.classes, key);
    return true;
}

/* A titled frame, with margins inside. */
static TuiFrame draw_panel(TuiBox box, const char *title)
{
    TuiFrame frame = tui_paint_frame(box, TUI_FAINT, false);
    tui_putf(&frame.title, TUI_STRONG, " %s ", title);
    frame.inside = tui_box_indented(frame.inside);
    return frame;
}

/* The interval on a line from 0 to 100%. */
static void put_interval(TuiPen pen, const FmAssessment *audit)
{
    const int last = pen.end - pen.x - 1;
    const int low = (int)floor(audit->accuracy.low * last),
              high = (int)ceil(audit->accuracy.high * last);
    const int estimate = (int)lround(audit->accuracy.value * last);
    for (int i = 0; i <= last; i++) {
        const bool within = i >= low && i <= high;
        tui_put(&pen, within ? TUI_ACCENT : TUI_FAINT, i == estimate ? "●" : within ? "━" : "─");
    }
}

static void draw_score(const FmAssessment *audit, TuiBox box)
{
    TuiPen pen = tui_take_line(&box);
    tui_putf(&pen, TUI_STRONG, "%.1f%% of the export right", 100 * audit->accuracy.value);
    put_interval(tui_take_line(&box), audit);
    pen = tui_take_line(&box);
    tui_putf(&pen, TUI_PLAIN, "95%% interval: %.1f to %.1f%%",
             floor(1000 * audit->accuracy.low) / 10, ceil(1000 * audit->accuracy.high) / 10);
    pen = tui_take_line(&box);
    tui_putf(&pen, TUI_QUIET, "%zu of %zu in the sample", audit->correct, audit->answered);
    pen = tui_take_line(&box);
    if (audit->labels_since > 0) {
        tui_putf(&pen, TUI_QUIET, "%zu label%s given since", audit->labels_since,
                 fm_text_plural(audit->labels_since));
        pen = tui_take_line(&box);
    }
    if (audit->passed > 0)
        tui_putf(&pen, TUI_QUIET, "%zu skipped or unusable", audit->passed);
}

static void put_count(TuiPen *pen, size_t count, bool agreed)
{
    if (count > 0)
        tui_putf(pen, agreed ? TUI_GOOD : TUI_BAD, "%*zu ", CELL_WIDTH - 1, count);
    else
        tui_putf(pen, TUI_FAINT, "%*s· ", CELL_WIDTH - 2, "");
}

/* A row for each answer, a column for each prediction. The last column is for no prediction. */
static void draw_confusion(const TuiApp *app, TuiBox box)
{
    const Progress *progress = app->state;
    const FmAssessment *audit = &progress->audit;
    const size_t room = (size_t)MAX(box.width - NAME_WIDTH, 0) / CELL_WIDTH;
    const size_t end = MIN(audit->classes + 1, progress->first_column + room);

    TuiPen pen = tui_pen(box, 0);
    tui_put_padded(&pen, TUI_QUIET, "you ↓ model →", NAME_WIDTH);
    for (size_t column = progress->first_column; column < end; column++) {
        const FmClass *class =
            column < audit->classes ? fm_labels_class_at(app->labels, column) : NULL;
        pen.x++;
        if (class && class->key != FM_NO_KEY)
            tui_put_chip(&pen, class);
        else if (class)
            tui_put_padded(&pen, tui_style_background(class->colour), class->name, TUI_CHIP_WIDTH);
        else
            tui_put(&pen, TUI_QUIET, " ? ");
    }
    for (size_t row = progress->first_row; row < audit->classes; row++) {
        const FmClass *class = fm_labels_class_at(app->labels, row);
        pen = tui_pen(box, (int)(row - progress->first_row) + 1);
        tui_put_chip(&pen, class);
        pen.x++;
        tui_put_padded(&pen, TUI_PLAIN, class->name, NAME_WIDTH - TUI_CHIP_WIDTH - 1);
        for (size_t column = progress->first_column; column < end; column++)
            put_count(&pen, audit->confusion[row * (audit->classes + 1) + column], row == column);
    }
}

static void draw_audit(const TuiApp *app, TuiFrame frame)
{
    const Progress *progress = app->state;
    TuiBox box = frame.inside;
    if (isnan(progress->audit.accuracy.value)) {
        tui_paint_notice(
            box, TUI_QUIET,
            progress->audit.answered
                ? "Some of the pool is new to the audit, so the accuracy is "
                  "unknown.\n% samples it; the earlier answers then count again."
                : "How many predictions are right? Only a random sample can tell.\n"
                  "% starts one. At 75% right, 50 answers give about ±14 points, 400 ±5.");
        return;
    }
    TuiBox summary = tui_box_take_left(&box, SUMMARY_WIDTH);
    summary.width -= 3;
    draw_score(&progress->audit, summary);
    draw_confusion(app, box);
    const int classes = (int)progress->audit.classes;
    if (classes >= box.height || NAME_WIDTH + (classes + 1) * CELL_WIDTH > box.width)
        tui_put_right(&frame.caption, TUI_QUIET, " arrows show the rest ");
}

static void draw_annotators(const GArray *annotators, TuiBox frame)
{
    const TuiBox box = draw_panel(frame, "annotators").inside;
    for (guint i = 0; i < annotators->len; i++) {
        const FmAnnotator *annotator = &g_array_index(annotators, FmAnnotator, i);
        TuiPen pen = tui_pen(box, (int)i);
        tui_put_padded(&pen, TUI_PLAIN, annotator->name, NAME_WIDTH);
        tui_putf(&pen, TUI_PLAIN, "%7s", fm_text_count(annotator->labeled).text);
        tui_putf(&pen, TUI_QUIET, " label%-3s", fm_text_plural(annotator->labeled));
        if (annotator->seconds_per_answer > 0)
            tui_putf(&pen, TUI_QUIET, "%5.1f s each  ", annotator->seconds_per_answer);
        if (annotator->compared > 0)
            tui_putf(&pen, TUI_QUIET, " agreed with others on %zu of %zu", annotator->agreed,
                     annotator->compared);
    }
}

static void draw(TuiApp *app)
{
    TuiBox body = tui_display_body(&app->display);
    const Progress *progress = app->state;
    g_autofree char *title = g_strdup_printf("to a proven %g%%", 100 * progress->target);
    tui_paint_notice(
        draw_panel(tui_box_take_top(&body, 4), progress->target > 0 ? title : "what next").inside,
        TUI_PLAIN, progress->advice);
    const int people = (int)MIN(progress->annotators->len, MOST_ANNOTATORS);
    if (people > 0)
        draw_annotators(progress->annotators,
                        tui_box_take_bottom(&body, MIN(people + 2, body.height / 3)));
    const int table = MAX((int)progress->audit.classes + 3, 8);
    draw_audit(app,
               draw_panel(tui_box_take_bottom(&body, MIN(table, body.height * 3 / 4)), "audit"));
    TuiFrame chart = draw_panel(body, "predictions changed by each answer");
    tui_draw_trend(&app->changes, chart.inside);
    if (tui_trend_status(&app->changes))
        tui_put_right(&chart.title, TUI_ACCENT, " %s ", tui_trend_status(&app->changes));
}

const TuiView tui_progress_view = {
    .id = TUI_VIEW_PROGRESS,
    .title = "progress",
    .prompt = "target %",
    .state_size = sizeof(Progress),
    .update = update,
    .close = close_progress,
    .draw = draw,
    .act = act,
};
