#include "tui/widgets/caption.h"

#include "tui/widgets/legend.h"

void tui_put_guess(TuiPen *pen, TuiApp *app)
{
    FmPrediction guess;
    fm_model_predict(fm_session_model(app->session), &app->item, 1, FM_EFFORT_LIVE, &guess);
    if (guess.label == FM_NO_CLASS) {
        tui_put(pen, TUI_QUIET, " guess: none yet ");
        return;
    }
    tui_put(pen, TUI_QUIET, " guess: ");
    tui_put_label(pen, app->labels, guess.label);
    tui_putf(pen, TUI_PLAIN, " %.0f%% ", 100 * guess.confidence);
}

void tui_put_provenance(TuiPen *pen, const TuiApp *app, uint32_t item)
{
    const FmAnswer answer = fm_labels_answer(app->labels, item);
    if (!answer.who)
        return;
    tui_put_label(pen, app->labels, answer.label);
    tui_putf(pen, TUI_QUIET, " by %s ", answer.who);
    g_autoptr(GArray) opinions = fm_labels_opinions(app->labels, item);
    for (guint i = 0; i < opinions->len; i++) {
        const FmAnswer opinion = g_array_index(opinions, FmAnswer, i);
        tui_putf(pen, opinion.label == answer.label ? TUI_GOOD : TUI_NOTICE, "· %s says %s ",
                 opinion.who, tui_label_name(app->labels, opinion.label));
    }
    if (fm_labels_awaits_opinion(app->labels, item))
        tui_put(pen, TUI_QUIET, "· second opinion asked for ");
}
