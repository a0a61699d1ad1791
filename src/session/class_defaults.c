/* The digit key and the colour that a new class begins with. Both are logged, so that no later
 * release changes them. */
#include "pool/pixels.h"
#include "session/labels/class_colours.h"
#include "session/transaction.h"

enum {
    MOST_DISTINCT_COLOURS = 64, /* further classes have fm_class_colour's */
    MOST_EXAMPLES = 12,         /* that a step reads: each may mean decoding a scene */
};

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

static unsigned key_bit(int64_t key)
{
    return key == FM_NO_KEY ? 0 : 1U << key;
}

/* Names that are digits choose first. The others get the free keys in the keyboard's order. */
static void give_keys(FmTransaction *step)
{
    const FmLabelState *labels = step->session->labels;
    FmEvent *events = (FmEvent *)step->events->data, *end = events + step->events->len;
    unsigned taken = 0;
    for (size_t i = 0; i < labels->class_count; i++)
        taken |= key_bit(fm_labels_class_at(labels, i)->key) |
                 key_bit(fm_labels_class_at(labels, i)->given_key);
    for (FmEvent *event = events; event < end; event++)
        if (event->kind == FM_EVENT_CLASS_ADD)
            taken |= key_bit(event->target = fm_name_digit(event->name));
    for (int place = 1; events < end; events++) {
        while (place <= 10 && taken & key_bit(place % 10))
            place++;
        if (place <= 10 && events->kind == FM_EVENT_CLASS_ADD && events->target == FM_NO_KEY &&
            !find_event(step, FM_EVENT_CLASS_REMOVE, events->class_id))
            events->target = place++ % 10;
    }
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

/* Each colour's event follows its class's. Classes whose names call for a colour choose first. */
static void give_colours(FmTransaction *step)
{
    const FmLabelState *labels = step->session->labels;
    uint32_t taken[MOST_DISTINCT_COLOURS];
    size_t count = 0, examples = 0;
    for (; count < MIN(labels->class_count, MOST_DISTINCT_COLOURS); count++)
        taken[count] = fm_labels_class_at(labels, count)->colour;
    bool needs_none[FM_MAX_CLASSES] = {0};
    for (guint i = 0; i < step->events->len && count < MOST_DISTINCT_COLOURS; i++) {
        const FmEvent *event = &g_array_index(step->events, FmEvent, i);
        if (event->kind == FM_EVENT_CLASS_COLOUR)
            taken[count++] = (uint32_t)event->target;
        if (event->kind == FM_EVENT_CLASS_COLOUR || event->kind == FM_EVENT_CLASS_REMOVE)
            needs_none[event->class_id] = true;
    }

    g_autoptr(FmReader) reader = fm_reader_new(step->session->pool);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < step->events->len && count < MOST_DISTINCT_COLOURS; i++) {
            FmEvent event = g_array_index(step->events, FmEvent, i);
            if (event.kind != FM_EVENT_CLASS_ADD || needs_none[event.class_id])
                continue;
            const uint32_t given = step->wanted_colours[event.class_id];
            const uint32_t wanted =
                given       ? given
                : pass == 0 ? fm_colour_of_name(event.name)
                            : colour_of_example(step, event.class_id,
                                                examples++ < MOST_EXAMPLES ? reader : NULL);
            if (wanted == FM_NO_COLOUR)
                continue;
            event.kind = FM_EVENT_CLASS_COLOUR;
            needs_none[event.class_id] = true;
            event.name = NULL;
            event.target = fm_colour_choose(wanted, taken, count);
            taken[count++] = (uint32_t)event.target;
            g_array_insert_val(step->events, i + 1, event);
        }
    }
}

void fm_transaction_add_defaults(FmTransaction *step)
{
    give_keys(step);
    if (step->session->pool) /* a simulation has no use for them */
        give_colours(step);
}
