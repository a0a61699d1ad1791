#include "session/transaction.h"

#include "base/limits.h"
#include "base/text.h"

bool fm_transaction_begin(FmTransaction *step, FmSession *session, GError **error)
{
    *step = (FmTransaction){
        .session = session,
        .events = g_array_new(false, false, sizeof(FmEvent)),
        .class_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    /* Look first: merely starting to write would harm a file that is half copied. */
    if (!fm_session_refresh(session, error) || !fm_store_begin_write(session->store, error))
        return false;
    step->time = g_get_real_time() / 1000;
    return fm_session_refresh(session, error) && fm_store_migrate(session->store, error);
}

void fm_transaction_clear(FmTransaction *step)
{
    if (!step->session)
        return;
    fm_store_roll_back(step->session->store);
    g_array_unref(step->events);
    g_hash_table_unref(step->class_ids);
    *step = (FmTransaction){0};
}

FmEvent *fm_transaction_add(FmTransaction *step, FmEventKind kind)
{
    const FmEvent event = {
        .group = step->permanent ? 0 : (int64_t)step->session->labels->events->len + 1,
        .time = step->time,
        .target = -1,
        .who = step->session->annotator,
        .by = step->session->annotator,
        .item = FM_NO_ITEM,
        .class_id = FM_NO_CLASS,
        .predicted = FM_NO_CLASS,
        .kind = kind,
    };
    g_array_append_val(step->events, event);
    return &g_array_index(step->events, FmEvent, step->events->len - 1);
}

FmEvent *fm_transaction_add_answer(FmTransaction *step, FmObservation answer, FmReason reason)
{
    FmEvent *event = fm_transaction_add(step, answer.label >= 0             ? FM_EVENT_LABEL
                                              : answer.label == FM_SKIPPED  ? FM_EVENT_SKIP
                                              : answer.label == FM_UNUSABLE ? FM_EVENT_UNUSABLE
                                              : answer.label == FM_MIXED    ? FM_EVENT_MIXED
                                                                            : FM_EVENT_CLEAR);
    event->item = answer.item;
    event->class_id = MAX(answer.label, FM_NO_CLASS);
    event->reason = reason;
    return event;
}

void fm_transaction_add_parts(FmTransaction *step, const FmPart *parts)
{
    FmEvent event = g_array_index(step->events, FmEvent, step->events->len - 1);
    event.kind = FM_EVENT_PART;
    event.predicted = FM_NO_CLASS;
    for (const FmPart *part = parts; part && part->pixels; part++) {
        event.class_id = part->class_id;
        event.name = g_intern_string(part->pixels);
        g_array_append_val(step->events, event);
    }
}

static bool recall_class(const FmTransaction *step, const char *name, int32_t *id)
{
    void *value;
    if (!g_hash_table_lookup_extended(step->class_ids, name, NULL, &value))
        return false;
    *id = GPOINTER_TO_INT(value);
    return true;
}

int32_t fm_transaction_create_class(FmTransaction *step, const char *name, GError **error)
{
    const size_t id = step->session->labels->logged_classes + step->new_classes;
    if (id >= FM_MAX_CLASSES) {
        fm_fail(error, FM_ERROR_LIMIT, "%s: the class '%s' would pass the limit of %d classes",
                step->session->path, name, FM_MAX_CLASSES);
        return FM_NO_CLASS;
    }
    step->new_classes++;
    FmEvent *event = fm_transaction_add(step, FM_EVENT_CLASS_ADD);
    event->class_id = (int32_t)id;
    event->name = g_intern_string(name);
    return event->class_id;
}

int32_t fm_transaction_class(FmTransaction *step, const char *name, GError **error)
{
    int32_t id;
    if (recall_class(step, name, &id))
        return id;
    g_autofree char *clean = fm_text_clean_name(name, "class", error);
    if (!clean)
        return FM_NO_CLASS;

    g_autofree char *folded = fm_text_fold(clean);
    if (!recall_class(step, folded, &id)) {
        const FmClass *class = fm_class_table_find(step->session->labels->table, folded);
        id = class ? class->id : fm_transaction_create_class(step, clean, error);
    }
    if (id != FM_NO_CLASS) {
        g_hash_table_insert(step->class_ids, g_steal_pointer(&folded), GINT_TO_POINTER(id));
        g_hash_table_insert(step->class_ids, g_strdup(name), GINT_TO_POINTER(id));
    }
    return id;
}

bool fm_transaction_add_classes(FmTransaction *step, const char *const *names, GError **error)
{
    for (; *names; names++) {
        const size_t before = step->new_classes;
        if (fm_transaction_class(step, *names, error) == FM_NO_CLASS)
            return false;
        if (step->new_classes == before)
            return fm_fail(error, FM_ERROR_INPUT, "%s: there is a class '%s' already",
                           step->session->path, *names);
    }
    return true;
}

bool fm_transaction_check_class(const FmTransaction *step, int32_t id, GError **error)
{
    return fm_labels_class(step->session->labels, id) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "someone has just merged or removed that class; choose another");
}

/* Names that are digits choose first. The others get the free keys in the keyboard's order. */
static void give_keys(FmTransaction *step)
{
    FmEvent *events = (FmEvent *)step->events->data;
    unsigned taken = fm_class_table_taken_keys(step->session->labels->table);
    for (size_t i = 0; i < step->events->len; i++)
        if (events[i].kind == FM_EVENT_CLASS_ADD &&
            (events[i].target = fm_class_table_digit(events[i].name)) != FM_NO_KEY)
            taken |= 1U << events[i].target;

    unsigned place = 1;
    for (size_t i = 0; i < step->events->len; i++) {
        while (place <= 10 && taken & 1U << place % 10)
            place++;
        if (place <= 10 && events[i].kind == FM_EVENT_CLASS_ADD && events[i].target == FM_NO_KEY)
            events[i].target = place++ % 10;
    }
}

bool fm_transaction_commit(FmTransaction *step, GError **error)
{
    FmSession *session = step->session;
    const FmEvent *events = (const FmEvent *)step->events->data;
    if (step->new_classes)
        give_keys(step);

    for (size_t i = session->saved_changes; i < session->changes->len; i++)
        if (!fm_store_write_change(session->store, g_array_index(session->changes, FmChange, i),
                                   error))
            return false;
    if (!fm_store_append_events(session->store, session->labels->events->len, events,
                                step->events->len, error) ||
        !fm_store_commit(session->store, error))
        return false;

    session->saved_changes = session->changes->len;
    if (!fm_labels_append(session->labels, events, step->events->len))
        g_assert_not_reached();
    return true;
}
