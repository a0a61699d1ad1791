/* The steps that an annotator takes at the screen: answers, requests for opinions, and undo. */
#include "session/step.h"

/* A blind answer to an item that someone else has labeled meanwhile is a second opinion, and a
 * second opinion on a label that has gone meanwhile is an answer. */
static FmReason reason_now(const FmSession *session, uint32_t item, FmReason reason)
{
    const FmAnswer answer = fm_ledger_answer(session->ledger, item);
    if (!fm_label_is_final(answer.label))
        return reason == FM_REASON_SECOND ? FM_REASON_QUERY : reason;
    const bool blind = reason == FM_REASON_QUERY || reason == FM_REASON_AUDIT;
    return blind && answer.who != session->annotator ? FM_REASON_SECOND : reason;
}

static void add_answers(FmStep *step, const FmObservation *answers, size_t count, FmReason reason)
{
    FmSession *session = step->session;
    g_autofree uint32_t *items = g_new(uint32_t, count);
    g_autofree FmPrediction *predictions = g_new(FmPrediction, count);
    for (size_t i = 0; i < count; i++) {
        g_assert(answers[i].item < session->ledger->item_count);
        items[i] = answers[i].item;
        predictions[i] = (FmPrediction){FM_NO_CLASS, 0};
    }
    if (session->model)
        fm_model_predict(fm_session_model(session), items, count, FM_EFFORT_LIVE, predictions);

    for (size_t i = 0; i < count; i++) {
        FmEvent *event =
            fm_step_add_answer(step, answers[i], reason_now(session, items[i], reason));
        event->predicted = predictions[i].label;
        event->confidence = predictions[i].confidence;
    }
}

bool fm_session_answer(FmSession *session, const FmObservation *answers, size_t count,
                       FmReason reason, GError **error)
{
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (answers[i].label >= 0 && !fm_step_check_class(&step, answers[i].label, error))
            return false;
    add_answers(&step, answers, count, reason);
    return fm_step_commit(&step, error);
}

bool fm_session_answer_new_class(FmSession *session, uint32_t item, const char *name,
                                 FmReason reason, GError **error)
{
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    const FmObservation answer = {item, fm_step_class(&step, name, error)};
    if (answer.label == FM_NO_CLASS)
        return false;
    add_answers(&step, &answer, 1, reason);
    return fm_step_commit(&step, error);
}

bool fm_session_ask_opinion(FmSession *session, uint32_t item, GError **error)
{
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    if (!fm_label_is_final(fm_ledger_answer(session->ledger, item).label))
        return fm_fail(error, FM_ERROR_INPUT,
                       "there is no first opinion yet; label the item first");
    fm_step_add(&step, FM_EVENT_ASK)->item = item;
    return fm_step_commit(&step, error);
}

bool fm_session_undo(FmSession *session, FmEvent *undone, size_t *events, GError **error)
{
    *events = 0;
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error))
        return false;
    const size_t last = fm_ledger_last_step(session->ledger, session->annotator);
    if (!last)
        return true;

    *undone = *fm_ledger_event(session->ledger, last);
    const char *clash =
        undone->item == FM_NO_ITEM ? fm_ledger_clash_without(session->ledger, undone->group) : NULL;
    if (clash)
        return fm_fail(error, FM_ERROR_INPUT,
                       "that would make two classes named '%s'; the newer must be renamed first",
                       clash);
    step.for_good = true;
    fm_step_add(&step, FM_EVENT_UNDO)->target = undone->group;
    if (!fm_step_commit(&step, error))
        return false;
    *events = last + 1 - (size_t)undone->group;
    return true;
}
