/* Labels from a file of labels. */
#include "session/intake.h"

#include "base/text.h"
#include "session/step.h"

static bool add_row(FmStep *step, const FmIntakeRow *row, FmIntake *intake, GError **error)
{
    const int32_t label =
        row->class_name ? fm_step_class(step, row->class_name, error) : FM_UNUSABLE;
    if (label == FM_NO_CLASS)
        return false;
    const int32_t before = fm_ledger_answer(step->session->ledger, row->item).label;
    if (label == before) {
        intake->known++;
        return true;
    }
    intake->changed += fm_label_is_final(before);
    intake->added += !fm_label_is_final(before);

    FmEvent *event = fm_step_add_answer(step, (FmObservation){row->item, label}, FM_REASON_IMPORT);
    if (row->time)
        event->time = CLAMP(row->time, -FM_LAST_TIME, FM_LAST_TIME);
    if (row->who) {
        g_autofree char *who = fm_text_clean_name(row->who, "annotator's", error);
        event->who = g_intern_string(who);
    }
    return event->who != NULL;
}

bool fm_intake_rows(FmSession *session, const FmIntakeRow *rows, size_t count, FmIntake *intake,
                    GError **error)
{
    *intake = (FmIntake){0};
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_row(&step, &rows[i], intake, error))
            return false;
    intake->new_classes = step.new_classes;
    return fm_step_commit(&step, error);
}
