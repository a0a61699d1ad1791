/* Questions to a ledger. replay.c keeps the answers ready. */
#include "base/text.h"
#include "session/replay.h"

size_t fm_ledger_class_count(const FmLedger *ledger)
{
    return fm_roster_classes(ledger->roster)->len;
}

const FmClass *fm_ledger_class_at(const FmLedger *ledger, size_t index)
{
    return &g_array_index(fm_roster_classes(ledger->roster), FmClass, index);
}

const FmClass *fm_ledger_class(const FmLedger *ledger, int32_t id)
{
    return fm_roster_class(ledger->roster, id);
}

size_t fm_ledger_class_index(const FmLedger *ledger, int32_t id)
{
    const FmClass *class = fm_ledger_class(ledger, id);
    return class ? (size_t)(class - fm_ledger_class_at(ledger, 0)) : fm_ledger_class_count(ledger);
}

const FmClass *fm_ledger_find_class(const FmLedger *ledger, const char *name)
{
    g_autofree char *clean = fm_text_clean_name(name, "class", NULL);
    g_autofree char *folded = clean ? fm_text_fold(clean) : NULL;
    return folded ? fm_roster_find(ledger->roster, folded) : NULL;
}

GHashTable *fm_ledger_past_names(const FmLedger *ledger)
{
    GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t number = 1; number <= ledger->events->len; number++) {
        const FmEvent *event = fm_ledger_event(ledger, number);
        if (!event->name)
            continue;
        const int32_t heir = fm_roster_heir(ledger->roster, event->class_id);
        g_hash_table_insert(classes, fm_text_fold(event->name),
                            fm_roster_class(ledger->roster, heir));
    }
    return classes;
}

FmAnswer fm_ledger_answer(const FmLedger *ledger, size_t item)
{
    return fm_ledger_answer_in(ledger, fm_ledger_in_force(ledger, item));
}

FmTotals fm_ledger_totals(const FmLedger *ledger)
{
    return ledger->totals;
}

const FmObservation *fm_ledger_observations(const FmLedger *ledger, size_t *count)
{
    *count = ledger->observations->len;
    return (const FmObservation *)ledger->observations->data;
}

const FmObservation *fm_ledger_strikes(const FmLedger *ledger, size_t *count)
{
    *count = ledger->strikes->len;
    return (const FmObservation *)ledger->strikes->data;
}

bool fm_ledger_is_struck(const FmLedger *ledger, size_t item, int32_t class_id)
{
    const FmObservation strike = {(uint32_t)item, class_id};
    return ledger->items[item].strike &&
           g_array_binary_search(ledger->strikes, &strike, fm_strike_compare, NULL);
}

bool fm_ledger_opinion_counts(const FmLedger *ledger, FmOpinion opinion)
{
    const uint32_t item = fm_ledger_event(ledger, opinion.event)->item;
    return opinion.against == fm_ledger_in_force(ledger, item) &&
           fm_label_is_final(fm_ledger_answer_in(ledger, opinion.event).label);
}

GArray *fm_ledger_opinions(const FmLedger *ledger, size_t item)
{
    GArray *answers = g_array_new(false, false, sizeof(FmAnswer));
    for (size_t i = 0; ledger->items[item].opinion && i < ledger->opinions->len; i++) {
        const FmOpinion opinion = g_array_index(ledger->opinions, FmOpinion, i);
        if (fm_ledger_event(ledger, opinion.event)->item == item &&
            fm_ledger_opinion_counts(ledger, opinion)) {
            const FmAnswer answer = fm_ledger_answer_in(ledger, opinion.event);
            g_array_append_val(answers, answer);
        }
    }
    return answers;
}

bool fm_ledger_awaits_opinion(const FmLedger *ledger, size_t item)
{
    const FmItemState *state = &ledger->items[item];
    return state->ask > MAX(state->answer, state->opinion) &&
           fm_label_is_final(fm_ledger_answer(ledger, item).label);
}

GArray *fm_ledger_conflicts(const FmLedger *ledger)
{
    GArray *items = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < ledger->opinions->len; i++) {
        const FmOpinion opinion = g_array_index(ledger->opinions, FmOpinion, i);
        const uint32_t item = fm_ledger_event(ledger, opinion.event)->item;
        if (fm_ledger_opinion_counts(ledger, opinion) &&
            fm_ledger_answer_in(ledger, opinion.event).label !=
                fm_ledger_answer(ledger, item).label &&
            g_hash_table_add(listed, GUINT_TO_POINTER(item)))
            g_array_append_val(items, item);
    }
    return items;
}

void fm_ledger_report_lost(const FmLedger *ledger, const char *path, const FmReporter *reporter)
{
    if (ledger->lost_events == 0)
        return;
    size_t first = 1;
    while (first < ledger->events->len && fm_ledger_event(ledger, first)->kind != FM_EVENT_LOST &&
           *fm_ledger_event(ledger, first)->by)
        first++;
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_local(fm_ledger_event(ledger, MAX(first - 1, 1))->time / 1000);
    g_autofree char *when = time ? g_date_time_format(time, "%F %R") : g_strdup("its start");
    fm_report_note(reporter,
                   "%s: %s event%s lost from its log after %s, as happens when a copy is written "
                   "over an open session; "
                   "the other %s are intact. If a later copy exists, import it",
                   path, fm_text_count(ledger->lost_events).text,
                   ledger->lost_events == 1 ? " was" : "s were", when,
                   fm_text_count(ledger->events->len - ledger->lost_events).text);
}
