#include "session/transaction.h"

#include "base/limits.h"
#include "base/text.h"
#include "pool/pixels.h"
#include "session/labels/class_colours.h"

enum {
    MOST_DISTINCT_COLOURS = 64, /* further classes have fm_class_colour's */
    MOST_EXAMPLES = 12,         /* that a step reads: each may mean decoding a scene */
    READER_BYTES = 256 << 20,
};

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

void fm_transaction_set_colour(FmTransaction *step, int32_t id, uint32_t colour)
{
    FmEvent *event = fm_transaction_add(step, FM_EVENT_CLASS_COLOUR);
    event->class_id = id;
    event->target = colour;
    event->reason = FM_REASON_REVIEW;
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
        const bool ends_at_once = i + 1 < step->events->len &&
                                  events[i + 1].kind == FM_EVENT_CLASS_REMOVE &&
                                  events[i + 1].class_id == events[i].class_id;
        if (place <= 10 && events[i].kind == FM_EVENT_CLASS_ADD && events[i].target == FM_NO_KEY &&
            !ends_at_once)
            events[i].target = place++ % 10;
    }
}

/* The step's first event of this kind about the class, or NULL. */
static const FmEvent *find_event(const FmTransaction *step, FmEventKind kind, int32_t class_id)
{
    for (size_t i = 0; i < step->events->len; i++) {
        const FmEvent *event = &g_array_index(step->events, FmEvent, i);
        if (event->kind == kind && event->class_id == class_id)
            return event;
    }
    return NULL;
}

/* By the first picture that the step gives the class, if that has a hue; else by its id. */
static uint32_t colour_of_example(const FmTransaction *step, int32_t id, FmReader *reader)
{
    const FmPool *pool = step->session->pool;
    const FmEvent *label = reader ? find_event(step, FM_EVENT_LABEL, id) : NULL;
    g_auto(FmPicture) mean = {0};
    uint32_t colour = FM_NO_COLOUR;
    if (label && fm_reader_picture(reader, label->item, fm_pool_item_rect(pool, label->item), 1, 1,
                                   &mean, NULL))
        colour =
            fm_colour_of_ground((uint32_t)(mean.rgba[0] << 16 | mean.rgba[1] << 8 | mean.rgba[2]));
    return colour == FM_NO_COLOUR ? fm_class_colour(id) : colour;
}

/* Logs each new class's default colour right after it, so that no later release changes it. Those
 * whose names call for a colour choose first. */
static void give_colours(FmTransaction *step)
{
    const FmLabelState *labels = step->session->labels;
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < fm_labels_class_count(labels); i++)
        g_array_append_vals(taken, &fm_labels_class_at(labels, i)->colour, 1);
    for (guint i = 0; i < step->events->len; i++)
        if (g_array_index(step->events, FmEvent, i).kind == FM_EVENT_CLASS_COLOUR)
            g_array_append_vals(
                taken, &(uint32_t){(uint32_t)g_array_index(step->events, FmEvent, i).target}, 1);

    g_autoptr(FmReader) reader = fm_reader_new(step->session->pool, READER_BYTES);
    for (int pass = 0, examples = 0; pass < 2; pass++) {
        for (guint i = 0; i < step->events->len && taken->len < MOST_DISTINCT_COLOURS; i++) {
            FmEvent event = g_array_index(step->events, FmEvent, i);
            if (event.kind != FM_EVENT_CLASS_ADD ||
                find_event(step, FM_EVENT_CLASS_COLOUR, event.class_id) ||
                find_event(step, FM_EVENT_CLASS_REMOVE, event.class_id))
                continue;
            const uint32_t given = step->wanted_colours[event.class_id];
            const uint32_t wanted =
                given       ? given
                : pass == 0 ? fm_colour_of_name(event.name)
                            : colour_of_example(step, event.class_id,
                                                examples++ < MOST_EXAMPLES ? reader : NULL);
            if (wanted == FM_NO_COLOUR)
                continue;
            const uint32_t colour = fm_colour_choose(wanted, (uint32_t *)taken->data, taken->len);
            g_array_append_val(taken, colour);
            event.kind = FM_EVENT_CLASS_COLOUR;
            event.name = NULL;
            event.target = colour;
            g_array_insert_val(step->events, i + 1, event);
        }
    }
}

bool fm_transaction_commit(FmTransaction *step, GError **error)
{
    FmSession *session = step->session;
    if (step->new_classes)
        give_keys(step);
    if (step->new_classes && session->pool) /* a simulation has no use for them */
        give_colours(step);
    const FmEvent *events = (const FmEvent *)step->events->data;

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
