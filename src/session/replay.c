#include "session/replay.h"

#include "base/limits.h"

FmLedger *fm_ledger_new(size_t item_count)
{
    FmLedger *ledger = g_new(FmLedger, 1);
    *ledger = (FmLedger){
        .events = g_array_new(false, false, sizeof(FmEvent)),
        .undone = g_byte_array_new(),
        .roster = fm_roster_new(),
        .item_count = item_count,
        .items = g_new0(FmItemState, item_count),
        .observations = g_array_new(false, false, sizeof(FmObservation)),
        .opinions = g_array_new(false, false, sizeof(FmOpinion)),
        .asks = g_array_new(false, false, sizeof(uint32_t)),
        .strikes = g_array_new(false, false, sizeof(FmObservation)),
    };
    return ledger;
}

void fm_ledger_free(FmLedger *ledger)
{
    if (!ledger)
        return;
    g_array_unref(ledger->events);
    g_byte_array_unref(ledger->undone);
    fm_roster_free(ledger->roster);
    g_free(ledger->items);
    g_array_unref(ledger->observations);
    g_array_unref(ledger->opinions);
    g_array_unref(ledger->asks);
    g_array_unref(ledger->strikes);
    g_free(ledger);
}

FmAnswer fm_ledger_answer_in(const FmLedger *ledger, size_t number)
{
    const FmEvent *event = number ? fm_ledger_event(ledger, number) : NULL;
    int32_t label = FM_NO_CLASS;
    if (event && event->kind == FM_EVENT_LABEL)
        label = fm_roster_heir(ledger->roster, event->class_id);
    else if (event && event->kind == FM_EVENT_UNUSABLE)
        label = FM_UNUSABLE;
    else if (event && event->kind == FM_EVENT_SKIP)
        label = FM_SKIPPED;
    return label == FM_NO_CLASS ? (FmAnswer){.label = label}
                                : (FmAnswer){label, event->who, event->time};
}

uint32_t fm_ledger_in_force(const FmLedger *ledger, size_t item)
{
    const FmItemState *state = &ledger->items[item];
    if (fm_ledger_answer_in(ledger, state->answer).label != FM_NO_CLASS)
        return state->answer;
    return state->skip > state->answer ? state->skip : 0;
}

/* Moves an item's state past an event that stands. */
static void apply_to_item(FmLedger *ledger, uint32_t number)
{
    const FmEvent *event = fm_ledger_event(ledger, number);
    FmItemState *state = &ledger->items[event->item];
    if (event->kind == FM_EVENT_ASK) {
        state->ask = number;
        g_array_append_val(ledger->asks, number);
    } else if (event->kind == FM_EVENT_STRIKE) {
        state->strike = number;
    } else if (event->reason == FM_REASON_SECOND && state->answer) {
        const FmOpinion opinion = {number, state->answer};
        g_array_append_val(ledger->opinions, opinion);
        if (event->kind != FM_EVENT_SKIP)
            state->opinion = number;
    } else if (event->kind == FM_EVENT_SKIP) {
        state->skip = number;
    } else {
        state->answer = number;
    }
}

static bool is_on_item(const FmLedger *ledger, size_t number)
{
    return fm_ledger_event(ledger, number)->item < ledger->item_count;
}

/* Lists and counts the answers in force that were given in event `first` or later. */
static void tally_from(FmLedger *ledger, uint32_t first)
{
    if (first == 1) {
        g_array_set_size(ledger->observations, 0);
        ledger->totals = (FmTotals){0};
    }
    for (uint32_t number = first; number <= ledger->events->len; number++) {
        const uint32_t item = fm_ledger_event(ledger, number)->item;
        if (!is_on_item(ledger, number) || fm_ledger_in_force(ledger, item) != number)
            continue;
        const FmObservation observation = {item, fm_ledger_answer_in(ledger, number).label};
        g_array_append_val(ledger->observations, observation);
        ledger->totals.labeled += observation.label >= 0;
        ledger->totals.skipped += observation.label == FM_SKIPPED;
        ledger->totals.unusable += observation.label == FM_UNUSABLE;
        if (observation.label >= 0)
            fm_roster_class(ledger->roster, observation.label)->labeled++;
    }
}

int fm_strike_compare(const void *left, const void *right)
{
    const FmObservation *a = left;
    const FmObservation *b = right;
    return a->item != b->item ? (a->item > b->item) - (a->item < b->item) : a->label - b->label;
}

/* For each item and class, the latest label or strike-out decides. */
static void list_strikes(FmLedger *ledger)
{
    g_autoptr(GHashTable) decided =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) reset = g_hash_table_new(NULL, NULL);
    g_array_set_size(ledger->strikes, 0);
    for (size_t number = ledger->events->len; number > 0; number--) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (!is_on_item(ledger, number) || !ledger->items[event->item].strike ||
            !fm_ledger_stands(ledger, number) ||
            g_hash_table_contains(reset, GUINT_TO_POINTER(event->item)))
            continue;
        if (event->kind == FM_EVENT_RESET)
            g_hash_table_add(reset, GUINT_TO_POINTER(event->item));
        const FmObservation strike = {event->item, fm_roster_heir(ledger->roster, event->class_id)};
        const int64_t key = (int64_t)strike.item * FM_MAX_CLASSES + strike.label;
        if (strike.label < 0 || !g_hash_table_add(decided, g_memdup2(&key, sizeof key)) ||
            event->kind != FM_EVENT_STRIKE)
            continue;
        if (fm_ledger_answer(ledger, strike.item).label == strike.label)
            ledger->items[strike.item].hides_strike = true;
        else
            g_array_append_val(ledger->strikes, strike);
    }
    g_array_sort(ledger->strikes, fm_strike_compare);
}

/* Brings all that is derived up to date with the events from `first` on; from 1, it starts anew. */
static void replay_from(FmLedger *ledger, uint32_t first)
{
    if (first == 1) {
        fm_roster_reset(ledger->roster);
        g_array_set_size(ledger->opinions, 0);
        g_array_set_size(ledger->asks, 0);
        for (size_t number = 1; number <= ledger->events->len; number++)
            if (is_on_item(ledger, number))
                ledger->items[fm_ledger_event(ledger, number)->item] = (FmItemState){0};
    }
    for (uint32_t number = first; number <= ledger->events->len; number++) {
        const bool stands = fm_ledger_stands(ledger, number);
        fm_roster_apply(ledger->roster, fm_ledger_event(ledger, number), !stands);
        if (stands && is_on_item(ledger, number))
            apply_to_item(ledger, number);
    }
    fm_roster_settle(ledger->roster);
    tally_from(ledger, first);
    if (first == 1)
        list_strikes(ledger);
}

static void mark_step(FmLedger *ledger, int64_t step, bool undone)
{
    for (size_t number = (size_t)step;
         number <= ledger->events->len && fm_ledger_event(ledger, number)->group == step; number++)
        ledger->undone->data[number - 1] = undone;
}

static bool makes_sense(const FmLedger *ledger, const FmEvent *event)
{
    const int64_t number = (int64_t)ledger->events->len + 1;
    const int64_t classes = (int64_t)ledger->logged_classes;
    const bool known_class = event->class_id >= 0 && event->class_id < classes;
    const bool is_about_item = event->kind <= FM_EVENT_ASK;
    if (is_about_item ? event->item >= ledger->logged_items : event->item != FM_NO_ITEM)
        return false;
    const FmEvent *previous = number > 1 ? fm_ledger_event(ledger, (size_t)number - 1) : NULL;
    const bool after_gap = previous && !*previous->by && event->group > 0 && event->group < number;
    if (event->group != 0 && event->group != number && !after_gap &&
        (!previous || event->group != previous->group))
        return false;

    switch (event->kind) {
    case FM_EVENT_LABEL:
    case FM_EVENT_STRIKE:
    case FM_EVENT_CLASS_REMOVE:
        return known_class;
    case FM_EVENT_CLASS_ADD:
        return event->class_id == classes && event->name && event->target <= 9;
    case FM_EVENT_CLASS_RENAME:
        return known_class && event->name;
    case FM_EVENT_CLASS_MERGE:
        return known_class && event->target >= 0 && event->target < classes &&
               event->target != event->class_id;
    case FM_EVENT_UNDO:
    case FM_EVENT_REDO:
        return event->target >= 1 && event->target < number && event->group == 0;
    case FM_EVENT_IMAGERY:
        return event->target > (int64_t)ledger->logged_items && event->target <= FM_MAX_ITEMS;
    default:
        return event->class_id < 0;
    }
}

/* Whether an event only adds a first answer, and so leaves all that was derived as it is. */
static bool only_adds(const FmLedger *ledger, const FmEvent *event)
{
    if (event->item >= ledger->item_count || fm_ledger_in_force(ledger, event->item) ||
        event->kind == FM_EVENT_STRIKE || ledger->items[event->item].strike)
        return false;
    return event->kind != FM_EVENT_LABEL || fm_roster_class(ledger->roster, event->class_id);
}

/* An event may name classes that began among the lost events. Those classes begin again in the
 * place of such events, under made-up names, so that their labels are kept. */
static void restore_classes(FmLedger *ledger, const FmEvent *event)
{
    if (ledger->lost_events == 0 ||
        (event->item != FM_NO_ITEM && event->item >= ledger->logged_items))
        return;
    const int64_t last = event->kind == FM_EVENT_CLASS_ADD     ? event->class_id - 1
                         : event->kind == FM_EVENT_CLASS_MERGE ? MAX(event->class_id, event->target)
                                                               : event->class_id;
    if (last < (int64_t)ledger->logged_classes || last >= FM_MAX_CLASSES)
        return;
    FmEvent *events = (FmEvent *)ledger->events->data;
    size_t at = ledger->events->len;
    while (at > 0 && events[at - 1].kind != FM_EVENT_CLASS_ADD)
        at--;
    for (; at < ledger->events->len && (int64_t)ledger->logged_classes <= last; at++) {
        if (events[at].kind != FM_EVENT_LOST || *events[at].by)
            continue;
        g_autofree char *name = g_strdup_printf("lost class %zu", ledger->logged_classes);
        events[at].kind = FM_EVENT_CLASS_ADD;
        events[at].class_id = (int32_t)ledger->logged_classes++;
        events[at].name = g_intern_string(name);
        events[at].time = event->time;
    }
}

bool fm_ledger_append(FmLedger *ledger, const FmEvent *events, size_t count)
{
    uint32_t first = ledger->events->len + 1;
    const size_t lost_before = ledger->lost_events;
    for (size_t i = 0; i < count; i++) {
        restore_classes(ledger, &events[i]);
        const FmEvent lost = fm_event_lost(events[i].time, events[i].by);
        const FmEvent *event = makes_sense(ledger, &events[i]) ? &events[i] : &lost;
        ledger->lost_events += event->kind == FM_EVENT_LOST;
        if (!only_adds(ledger, event))
            first = 1;
        if (event->kind == FM_EVENT_UNDO || event->kind == FM_EVENT_REDO)
            mark_step(ledger, event->target, event->kind == FM_EVENT_UNDO);
        else if (event->kind == FM_EVENT_CLASS_ADD)
            ledger->logged_classes++;
        else if (event->kind == FM_EVENT_IMAGERY)
            ledger->logged_items = (size_t)event->target;
        g_array_append_vals(ledger->events, event, 1);
        g_byte_array_append(ledger->undone, &(uint8_t){false}, 1);
    }
    replay_from(ledger, first);
    return ledger->lost_events == lost_before;
}

size_t fm_ledger_lost_events(const FmLedger *ledger)
{
    return ledger->lost_events;
}

size_t fm_ledger_last_step(const FmLedger *ledger, const char *by)
{
    for (size_t number = ledger->events->len; number > 0; number--) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (event->group != 0 && event->by == by && fm_ledger_stands(ledger, number))
            return number;
    }
    return 0;
}

size_t fm_ledger_last_undone(const FmLedger *ledger, const char *by)
{
    for (size_t number = ledger->events->len; number > 0; number--) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (event->by == by && event->group != 0)
            break;
        if (event->by != by || event->kind != FM_EVENT_UNDO ||
            fm_ledger_stands(ledger, (size_t)event->target))
            continue;
        size_t last = (size_t)event->target;
        while (fm_ledger_event(ledger, last + 1)->group == event->target)
            last++;
        return last;
    }
    return 0;
}

FmToggle fm_ledger_try_toggle(FmLedger *ledger, int64_t step)
{
    FmToggle toggle = {0};
    const bool stands = fm_ledger_stands(ledger, (size_t)step);
    mark_step(ledger, step, stands);
    replay_from(ledger, 1);
    for (size_t i = 0; i < fm_ledger_class_count(ledger); i++) {
        const FmClass *class = fm_ledger_class_at(ledger, i);
        if (fm_roster_find(ledger->roster, class->folded) != class)
            toggle.clash = class->name;
    }
    g_autofree int32_t *labels = g_new0(int32_t, ledger->events->len);
    for (size_t number = 1; number <= ledger->events->len; number++)
        if (is_on_item(ledger, number))
            labels[number - 1] =
                fm_ledger_answer(ledger, fm_ledger_event(ledger, number)->item).label;
    mark_step(ledger, step, !stands);
    replay_from(ledger, 1);

    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    for (size_t number = 1; number <= ledger->events->len; number++) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (is_on_item(ledger, number) &&
            (event->group == step ||
             labels[number - 1] != fm_ledger_answer(ledger, event->item).label))
            g_hash_table_add(items, GUINT_TO_POINTER(event->item));
    }
    toggle.answers = g_hash_table_size(items);
    return toggle;
}
