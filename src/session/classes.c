#include "session/classes.h"

#include "base/text.h"
#include "session/step.h"

bool fm_classes_add(FmSession *session, const char *const *names, GError **error)
{
    g_auto(FmStep) step = {0};
    return fm_step_begin(&step, session, error) && fm_step_add_classes(&step, names, error) &&
           fm_step_commit(&step, error);
}

bool fm_classes_rename(FmSession *session, int32_t id, const char *name, GError **error)
{
    g_autofree char *clean = fm_text_clean_name(name, "class", error);
    g_auto(FmStep) step = {0};
    if (!clean || !fm_step_begin(&step, session, error) || !fm_step_check_class(&step, id, error))
        return false;
    const FmClass *holder = fm_ledger_find_class(session->ledger, clean);
    if (holder && holder->id != id)
        return fm_fail(error, FM_ERROR_INPUT,
                       "there is a class '%s' already; to join the two, merge them", holder->name);

    FmEvent *event = fm_step_add(&step, FM_EVENT_CLASS_RENAME);
    event->class_id = id;
    event->name = g_intern_string(clean);
    return fm_step_commit(&step, error);
}

/* Their labels go to `heir`, or with them if that is FM_NO_CLASS. */
static bool end_classes(FmSession *session, const int32_t *ids, size_t count, int32_t heir,
                        GError **error)
{
    const bool merging = heir != FM_NO_CLASS;
    g_auto(FmStep) step = {0};
    if (!fm_step_begin(&step, session, error) ||
        (merging && !fm_step_check_class(&step, heir, error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!fm_step_check_class(&step, ids[i], error))
            return false;
        if (ids[i] == heir)
            return fm_fail(error, FM_ERROR_INPUT, "the class '%s' cannot be merged into itself",
                           fm_ledger_class(session->ledger, heir)->name);
        FmEvent *event = fm_step_add(&step, merging ? FM_EVENT_CLASS_MERGE : FM_EVENT_CLASS_REMOVE);
        event->class_id = ids[i];
        event->target = heir;
    }
    return fm_step_commit(&step, error);
}

bool fm_classes_merge(FmSession *session, const int32_t *ids, size_t count, int32_t into,
                      GError **error)
{
    return end_classes(session, ids, count, into, error);
}

bool fm_classes_remove(FmSession *session, const int32_t *ids, size_t count, GError **error)
{
    return end_classes(session, ids, count, FM_NO_CLASS, error);
}
