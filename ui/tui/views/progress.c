/* Is it time to stop? What recent answers changed, what the audit found, and who has done what. */
#include "session/progress.h"
#include "assess/audit.h"
#include "base/text.h"
#include "tui/views/app.h"

#include <math.h>

enum {
    NAME_WIDTH = 14,
    CELL_WIDTH = 4,
    SUMMARY_WIDTH = 30,
    MOST_ANNOTATORS = 8,
};

typedef struct {
    FmAudit audit;
    GArray *annotators;
    size_t first_row, first_column; /* of the confusion table */
} Progress;

static void close_progress(TuiApp *app)
{
    Progress *progress = app->state;
    fm_audit_clear(&progress->audit);
    g_clear_pointer(&progress->annotators, g_array_unref);
}

static void update(TuiApp *app, G_GNUC_UNUSED uint32_t focus)
{
    Progress *progress = app->state;
    close_progress(app);
    progress->audit = fm_audit_summarize(app->labels);
    progress->annotators = fm_progress_annotators(app->labels);
}

static bool act(TuiApp *app, TuiAction action, TuiKey key)
{
    Progress *progress = app->state;
    if (action != TUI_DO_MOVE)
        return false;
    size_t *first =
        key == TUI_KEY_UP || key == TUI_KEY_DOWN ? &progress->first_row : &progress->first_column;
    if (key == TUI_KEY_UP || key == TUI_KEY_LEFT)
        *first -= *first > 0;
    else
        *first += *first + 1 < progress->audit.classes;
    return true;
}

/* Draws a titled frame, and returns the room inside its margins. */
static TuiBox draw_panel(TuiBox frame, const char *title)
{
    tui_paint_frame(frame, TUI_FAINT, false);
    TuiPen pen = tui_frame_title(frame);
    tui_putf(&pen, TUI_STRONG, " %s ", title);
    return (TuiBox){frame.x + 2, frame.y + 1, frame.width - 4, frame.height - 2};
}

static void draw_changes(const TuiApp *app, TuiBox frame)
{
    tui_draw_trend(&app->changes, draw_panel(frame, "predictions changed by each answer"));
    if (tui_trend_status(&app->changes)) {
        g_autofree char *status = g_strdup_printf(" %s ", tui_trend_status(&app->changes));
        TuiPen pen = tui_frame_title(frame);
        tui_put_right(&pen, TUI_ACCENT, status);
    }
}

/* The interval on a line from 0 to 100%. */
static void put_interval(TuiPen pen, const FmAudit *audit)
{
    const int last = pen.end - pen.x - 1;
    const int low = (int)floor(audit->low * last), high = (int)ceil(audit->high * last);
    const int estimate = (int)lround((double)audit->correct / (double)audit->answered * last);
    for (int i = 0; i <= last; i++) {
        const bool within = i >= low && i <= high;
        tui_put(&pen, within ? TUI_ACCENT : TUI_FAINT, i == estimate ? "●" : within ? "━" : "─");
    }
}

static void draw_score(const FmAudit *audit, TuiBox box)
{
    TuiPen pen = tui_pen(box, 0);
    tui_putf(&pen, TUI_STRONG, "%.0f%% right",
             100.0 * (double)audit->correct / (double)audit->answered);
    tui_putf(&pen, TUI_QUIET, "  %zu of %zu", audit->correct, audit->answered);
    put_interval(tui_pen(box, 1), audit);
    pen = tui_pen(box, 2);
    tui_putf(&pen, TUI_PLAIN, "95%% interval: %.0f to %.0f%%", floor(100 * audit->low),
             ceil(100 * audit->high));
    pen = tui_pen(box, 4);
    if (audit->labels_since > 0) {
        tui_putf(&pen, TUI_QUIET, "%zu label%s given since", audit->labels_since,
                 fm_text_plural(audit->labels_since));
        pen = tui_pen(box, 5);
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
    const FmAudit *audit = &progress->audit;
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

static void draw_audit(const TuiApp *app, TuiBox frame)
{
    const Progress *progress = app->state;
    TuiBox box = draw_panel(frame, "audit");
    if (progress->audit.answered == 0) {
        tui_paint_notice(box, TUI_QUIET,
                         "How many predictions are right? Only a random sample can tell.\n"
                         "% starts one: 50 answers give about ±10 points, 200 about ±5.");
        return;
    }
    TuiBox summary = tui_box_take_left(&box, SUMMARY_WIDTH);
    summary.width -= 4;
    draw_score(&progress->audit, summary);
    draw_confusion(app, box);
    const int classes = (int)progress->audit.classes;
    if (classes >= box.height || NAME_WIDTH + (classes + 1) * CELL_WIDTH > box.width) {
        TuiPen caption = tui_frame_caption(frame);
        tui_put_right(&caption, TUI_QUIET, " arrows show the rest ");
    }
}

static void draw_annotators(const GArray *annotators, TuiBox frame)
{
    const TuiBox box = draw_panel(frame, "annotators");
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

static void draw(TuiApp *app, TuiBox body)
{
    const Progress *progress = app->state;
    const int people = (int)MIN(progress->annotators->len, MOST_ANNOTATORS);
    if (people > 0)
        draw_annotators(progress->annotators,
                        tui_box_take_bottom(&body, MIN(people + 2, body.height / 3)));
    const int table = MAX((int)progress->audit.classes + 3, 8);
    draw_audit(app, tui_box_take_bottom(&body, MIN(table, body.height * 3 / 4)));
    draw_changes(app, body);
}

const TuiView tui_progress_view = {
    .id = TUI_VIEW_PROGRESS,
    .title = "progress",
    .state_size = sizeof(Progress),
    .update = update,
    .close = close_progress,
    .draw = draw,
    .act = act,
};
