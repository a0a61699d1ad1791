#include "session/class_edits.h"

#include "base/text.h"
#include "session/transaction.h"

bool fm_classes_add(FmSession *session, const char *const *names, GError **error)
{
    g_auto(FmTransaction) step = {0};
    return fm_transaction_begin(&step, session, error) &&
           fm_transaction_add_classes(&step, names, error) && fm_transaction_commit(&step, error);
}

bool fm_classes_rename(FmSession *session, int32_t id, const char *name, GError **error)
{
    g_autofree char *clean = fm_text_clean_name(name, "class", error);
    g_auto(FmTransaction) step = {0};
    if (!clean || !fm_transaction_begin(&step, session, error) ||
        !fm_transaction_check_class(&step, id, error))
        return false;
    const FmClass *holder = fm_labels_find_class(session->labels, clean);
    if (holder && holder->id != id)
        return fm_fail(error, FM_ERROR_INPUT,
                       "there is a class '%s' already; to join the two, merge them", holder->name);

    FmEvent *event = fm_transaction_add(&step, FM_EVENT_CLASS_RENAME);
    event->class_id = id;
    event->name = g_intern_string(clean);
    return fm_transaction_commit(&step, error);
}

bool fm_classes_set_colour(FmSession *session, int32_t id, uint32_t colour, GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error) ||
        !fm_transaction_check_class(&step, id, error))
        return false;
    fm_transaction_set_colour(&step, id, colour);
    return fm_transaction_commit(&step, error);
}

/* Ids are given in order, so each that a legend leaves out goes to a class that ends at once. */
static bool skip_ids(FmTransaction *step, int32_t next, GError **error)
{
    for (int32_t id = (int32_t)(step->session->labels->logged_classes + step->new_classes);
         id < next; id++) {
        g_autofree char *name = g_strdup_printf("unused id %d", id);
        if (fm_transaction_create_class(step, name, error) == FM_NO_CLASS)
            return false;
        fm_transaction_add(step, FM_EVENT_CLASS_REMOVE)->class_id = id;
    }
    return true;
}

bool fm_classes_load(FmSession *session, const FmClassSpec *specs, size_t count, GError **error)
{
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    step.permanent = session->labels->events->len == 1;
    for (const FmClassSpec *spec = specs; spec < specs + count; spec++) {
        const FmClass *known = fm_labels_find_class(session->labels, spec->name);
        if (!known && !skip_ids(&step, spec->id, error))
            return false;
        const int32_t id = fm_transaction_class(&step, spec->name, error);
        if (id == FM_NO_CLASS)
            return false;
        if (spec->id != FM_NO_CLASS && id != spec->id)
            return fm_fail(
                error, FM_ERROR_INPUT, "'%s' cannot have the id %d: %s", spec->name, spec->id,
                known || id < spec->id ? "it has another" : "another class has it, or had");
        if (spec->colour != FM_NO_COLOUR)
            fm_transaction_set_colour(&step, id, spec->colour);
    }
    return fm_transaction_commit(&step, error);
}

static bool is_among(int32_t id, const int32_t *ids, size_t count)
{
    while (count > 0 && ids[count - 1] != id)
        count--;
    return count > 0;
}

/* An answer from another session may be a second opinion only because it was given later. It does
 * not go with the class of the first: it takes its place. */
static void keep_imported_opinions(FmTransaction *step, const int32_t *removed, size_t count)
{
    const FmLabelState *labels = step->session->labels;
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < labels->opinions->len; i++) {
        const FmOpinion opinion = g_array_index(labels->opinions, FmOpinion, i);
        const FmEvent *given = fm_labels_event(labels, opinion.event);
        const FmAnswer answer = fm_labels_answer_in(labels, opinion.event);
        void *item = GUINT_TO_POINTER(given->item);
        const bool imported = given->group && fm_labels_event(labels, (size_t)given->group)->kind ==
                                                  FM_EVENT_EXCHANGE;
        if (!(imported || g_hash_table_contains(kept, item)) ||
            !fm_labels_opinion_counts(labels, opinion) || is_among(answer.label, removed, count) ||
            !is_among(fm_labels_answer(labels, given->item).label, removed, count))
            continue;
        FmEvent *event = fm_transaction_add_answer(step, (FmObservation){given->item, answer.label},
                                                   g_hash_table_add(kept, item) ? FM_REASON_IMPORT
                                                                                : FM_REASON_SECOND);
        event->who = answer.who;
        event->time = answer.time;
        fm_transaction_add_parts(step, answer.parts);
    }
}

/* Their labels go to `heir`, or with them if that is FM_NO_CLASS. */
bool fm_classes_merge(FmSession *session, const int32_t *ids, size_t count, int32_t heir,
                      GError **error)
{
    const bool merging = heir != FM_NO_CLASS;
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error) ||
        (merging && !fm_transaction_check_class(&step, heir, error)))
        return false;
    if (!merging)
        keep_imported_opinions(&step, ids, count);
    for (size_t i = 0; i < count; i++) {
        if (!fm_transaction_check_class(&step, ids[i], error))
            return false;
        if (ids[i] == heir)
            return fm_fail(error, FM_ERROR_INPUT, "the class '%s' cannot be merged into itself",
                           fm_labels_class(session->labels, heir)->name);
        FmEvent *event =
            fm_transaction_add(&step, merging ? FM_EVENT_CLASS_MERGE : FM_EVENT_CLASS_REMOVE);
        event->class_id = ids[i];
        event->target = heir;
    }
    return fm_transaction_commit(&step, error);
}

bool fm_classes_remove(FmSession *session, const int32_t *ids, size_t count, GError **error)
{
    return fm_classes_merge(session, ids, count, FM_NO_CLASS, error);
}
