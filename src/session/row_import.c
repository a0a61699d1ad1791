/* Logs the rows of a label file. */
#include "session/row_import.h"

#include "base/text.h"
#include "session/transaction.h"

static bool add_row(FmTransaction *step, const FmImportRow *row, FmImportCounts *counts,
                    GError **error)
{
    const int32_t label = row->class_name ? fm_transaction_class(step, row->class_name, error)
                          : row->mixed    ? FM_MIXED
                                          : FM_UNUSABLE;
    if (label == FM_NO_CLASS)
        return false;
    const int32_t before = fm_labels_answer(step->session->labels, row->item).label;
    if (label == before) {
        counts->known++;
        return true;
    }
    counts->changed += fm_label_is_final(before);
    counts->added += !fm_label_is_final(before);

    FmEvent *event =
        fm_transaction_add_answer(step, (FmObservation){row->item, label}, FM_REASON_IMPORT);
    if (row->time)
        event->time = CLAMP(row->time, -FM_LAST_TIME, FM_LAST_TIME);
    if (row->who) {
        g_autofree char *who = fm_text_clean_name(row->who, "annotator's", error);
        event->who = g_intern_string(who);
    }
    return event->who != NULL;
}

bool fm_session_import_rows(FmSession *session, const FmImportRow *rows, size_t count,
                            FmImportCounts *counts, GError **error)
{
    *counts = (FmImportCounts){0};
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_row(&step, &rows[i], counts, error))
            return false;
    counts->new_classes = step.new_classes;
    return fm_transaction_commit(&step, error);
}
