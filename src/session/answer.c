/* The steps that an annotator takes at the screen: answers, strike-outs, requests for opinions,
 * undo and redo. */
#include "session/transaction.h"

/* A blind answer to an item that someone else has labeled meanwhile is a second opinion, and a
 * second opinion on a label that has gone meanwhile is an answer. */
static FmReason reason_now(const FmSession *session, uint32_t item, FmReason reason)
{
    const FmAnswer answer = fm_labels_answer(session->labels, item);
    if (!fm_label_is_final(answer.label))
        return reason == FM_REASON_SECOND ? FM_REASON_QUERY : reason;
    const bool blind = reason == FM_REASON_QUERY || reason == FM_REASON_AUDIT;
    return blind && answer.who != session->annotator ? FM_REASON_SECOND : reason;
}

static void add_answers(FmTransaction *step, const FmObservation *answers, size_t count,
                        FmReason reason)
{
    FmSession *session = step->session;
    g_autofree uint32_t *items = g_new(uint32_t, count);
    g_autofree FmPrediction *predictions = g_new(FmPrediction, count);
    for (size_t i = 0; i < count; i++) {
        g_assert(answers[i].item < session->labels->item_count);
        items[i] = answers[i].item;
        predictions[i] = (FmPrediction){FM_NO_CLASS, 0};
    }
    if (session->model)
        fm_model_predict(fm_session_model(session), items, count, FM_EFFORT_LIVE, predictions);

    for (size_t i = 0; i < count; i++) {
        FmEvent *event =
            fm_transaction_add_answer(step, answers[i], reason_now(session, items[i], reason));
        event->predicted = predictions[i].label;
        event->confidence = predictions[i].confidence;
    }
}

bool fm_session_answer_page(FmSession *session, const FmObservation *answers, size_t count,
                            const FmObservation *strikes, size_t strike_count, FmReason reason,
                            GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    for (size_t i = 0; i < strike_count; i++) {
        const FmObservation strike = strikes[i];
        if (!fm_transaction_check_class(&step, strike.label, error))
            return false;
        const FmAnswer held = fm_labels_answer(session->labels, strike.item);
        if (held.label == strike.label &&
            reason_now(session, strike.item, reason) != FM_REASON_SECOND)
            fm_transaction_add_answer(&step, (FmObservation){strike.item, FM_NO_CLASS}, reason);
        fm_transaction_add_answer(&step, strike, reason)->kind = FM_EVENT_STRIKE;
    }
    for (size_t i = 0; i < count; i++)
        if (answers[i].label >= 0 && !fm_transaction_check_class(&step, answers[i].label, error))
            return false;
    if (count > 0)
        add_answers(&step, answers, count, reason);
    return fm_transaction_commit(&step, error);
}

bool fm_session_answer(FmSession *session, const FmObservation *answers, size_t count,
                       FmReason reason, GError **error)
{
    return fm_session_answer_page(session, answers, count, NULL, 0, reason, error);
}

bool fm_session_answer_new_class(FmSession *session, uint32_t item, const char *name,
                                 FmReason reason, GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    const FmObservation answer = {item, fm_transaction_class(&step, name, error)};
    if (answer.label == FM_NO_CLASS)
        return false;
    add_answers(&step, &answer, 1, reason);
    return fm_transaction_commit(&step, error);
}

bool fm_session_answer_parts(FmSession *session, uint32_t item, const FmPart *parts,
                             FmReason reason, GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    for (const FmPart *part = parts; part->pixels; part++)
        if (!fm_transaction_check_class(&step, part->class_id, error))
            return false;
    add_answers(&step, &(FmObservation){item, FM_MIXED}, 1, reason);
    fm_transaction_add_parts(&step, parts);
    return fm_transaction_commit(&step, error);
}

bool fm_session_ask_opinion(FmSession *session, uint32_t item, GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    if (!fm_label_is_final(fm_labels_answer(session->labels, item).label))
        return fm_fail(error, FM_ERROR_INPUT,
                       "there is no first opinion yet; label the item first");
    fm_transaction_add(&step, FM_EVENT_ASK)->item = item;
    return fm_transaction_commit(&step, error);
}

/* `kind` is FM_EVENT_UNDO or FM_EVENT_REDO. */
static size_t last_event_for(const FmSession *session, FmEventKind kind)
{
    return kind == FM_EVENT_UNDO ? fm_labels_last_step(session->labels, session->annotator)
                                 : fm_labels_last_undone(session->labels, session->annotator);
}

FmUndoPreview fm_session_preview(FmSession *session, FmEventKind kind)
{
    const size_t last = last_event_for(session, kind);
    if (!last)
        return (FmUndoPreview){0};
    const FmEvent event = *fm_labels_event(session->labels, last);
    return (FmUndoPreview){event, last + 1 - (size_t)event.group,
                           fm_labels_try_toggle(session->labels, event.group).answers};
}

/* An exchange logs only what differs from the label state of its time, so it would no longer be
 * right if a step before it were undone or redone. */
static bool check_not_merged(const FmLabelState *labels, int64_t step, GError **error)
{
    for (size_t number = (size_t)step + 1; number <= labels->events->len; number++)
        if (fm_labels_event(labels, number)->kind == FM_EVENT_EXCHANGE &&
            fm_labels_stands(labels, number))
            return fm_fail(
                error, FM_ERROR_INPUT,
                "that step has since been merged with another session; correct it in review");
    return true;
}

static bool toggle_step(FmSession *session, FmEventKind kind, FmEvent *event, size_t *events,
                        GError **error)
{
    *events = 0;
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    const size_t last = last_event_for(session, kind);
    if (!last)
        return true;

    *event = *fm_labels_event(session->labels, last);
    if (!check_not_merged(session->labels, event->group, error))
        return false;
    const char *clash = fm_labels_try_toggle(session->labels, event->group).clash;
    if (clash)
        return fm_fail(error, FM_ERROR_INPUT,
                       "that would make two classes named '%s'; the newer must be renamed first",
                       clash);
    step.permanent = true;
    fm_transaction_add(&step, kind)->target = event->group;
    if (!fm_transaction_commit(&step, error))
        return false;
    *events = last + 1 - (size_t)event->group;
    return true;
}

bool fm_session_undo(FmSession *session, FmEvent *undone, size_t *events, GError **error)
{
    return toggle_step(session, FM_EVENT_UNDO, undone, events, error);
}

bool fm_session_redo(FmSession *session, FmEvent *redone, size_t *events, GError **error)
{
    return toggle_step(session, FM_EVENT_REDO, redone, events, error);
}

bool fm_session_undo_item(FmSession *session, uint32_t item, size_t revision, size_t *steps,
                          GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    step.permanent = true;
    int64_t group = 0;
    for (size_t number = fm_session_revision(session); number > revision; number--) {
        const FmEvent *event = fm_labels_event(session->labels, number);
        if (event->group != group && event->group != 0 && event->item == item &&
            event->by == session->annotator && event->reason == FM_REASON_REVIEW &&
            fm_labels_stands(session->labels, number)) {
            if (!check_not_merged(session->labels, event->group, error))
                return false;
            fm_transaction_add(&step, FM_EVENT_UNDO)->target = event->group;
        }
        group = event->group;
    }
    *steps = step.events->len;
    return *steps == 0 || fm_transaction_commit(&step, error);
}
