/* Importing a colleague's session file, which may have begun as a copy of ours.
 *
 * The classes and answers that both should have are a function of their joint history alone, so
 * sessions that hold the same records agree, in whatever order those came. An import keeps the
 * records that are new, and logs the events that take the label state to that state. */
#include "session/row_import.h"

#include "base/file.h"
#include "session/merge/causal_history.h"

typedef struct {
    FmTransaction *step;
    const FmCausalHistory *history;
    const FmLabelState *labels; /* ours, with the step's changes to the classes */
    FmImportCounts *counts;
} Merge;

bool fm_is_session_file(const char *path)
{
    g_autoptr(GBytes) head =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fm_file_head(path, NULL) : NULL;
    /* SQLite's header has the application_id at byte 68. */
    const char *bytes = head && g_bytes_get_size(head) >= 72 ? g_bytes_get_data(head, NULL) : NULL;
    return bytes && memcmp(bytes, "SQLite format 3", 16) == 0 && memcmp(bytes + 68, "Fmrk", 4) == 0;
}

/* A class has the latest colour that anyone chose for it. Failing that it has its default: ours, or
 * for a class that is new to us theirs, unless that is too like one of ours. */
static void update_colours(const Merge *merge)
{
    const FmLabelState *ours = merge->step->session->labels;
    const FmLogRecord *latest[FM_MAX_CLASSES] = {0};
    for (size_t i = 0; i < merge->history->count; i++) {
        const FmNode *node = &merge->history->nodes[i];
        const int32_t id = node->class_id;
        if (node->stands && node->record.kind == FM_EVENT_CLASS_COLOUR && id != FM_NO_CLASS &&
            (node->record.reason != FM_REASON_NONE || (!latest[id] && !fm_labels_class(ours, id))))
            latest[id] = &node->record;
    }
    for (int32_t id = 0; id < FM_MAX_CLASSES; id++) {
        const FmClass *class = fm_labels_class(ours, id);
        const uint32_t colour = latest[id] ? (uint32_t)latest[id]->target & 0xffffff
                                : class    ? class->default_colour
                                           : 0;
        if (class ? colour == class->colour : !latest[id])
            continue;
        if (!class && latest[id]->reason == FM_REASON_NONE)
            merge->step->wanted_colours[id] = colour;
        else
            fm_transaction_set_colour(merge->step, id, colour);
    }
}

static FmEvent *restate(const Merge *merge, const FmNode *node, FmReason reason)
{
    const bool is_stroke = reason == FM_REASON_IMPORT && node->record.reason == FM_REASON_STROKE;
    FmEvent *event = fm_transaction_add_answer(merge->step, node->item, node->answer,
                                               is_stroke ? FM_REASON_STROKE : reason);
    event->kind = node->record.kind;
    return event;
}

/* Whether the node's answer is among `held`, which are FmAnswer, from `first` to `end`. */
static bool is_held(const GArray *held, const FmNode *node, size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, held->len); i++) {
        const FmAnswer *a = &g_array_index(held, FmAnswer, i), *b = &node->answer;
        if (fm_answers_agree(*a, *b) && a->who == b->who && a->time == b->time)
            return true;
    }
    return false;
}

static void count_changes(FmImportCounts *counts, const GArray *held, const GPtrArray *answers)
{
    FmNode **wanted = (FmNode **)answers->pdata;
    counts->removed += held->len && !answers->len;
    counts->added += !held->len && answers->len;
    counts->changed += held->len && answers->len && !is_held(held, wanted[0], 0, 1);
    bool conflict = false;
    for (size_t i = 1; i < answers->len; i++) {
        if (!is_held(held, wanted[i], 1, held->len)) {
            counts->opinions++;
            conflict |= !fm_answers_agree(wanted[i]->answer, wanted[0]->answer);
        }
    }
    counts->conflicts += conflict;
}

/* Logs what the item lacks. If it has anything that it should not, it is first reset. Returns
 * whether it logged anything. */
static bool update_item(const Merge *merge, uint32_t item, FmNode **nodes, size_t count,
                        size_t held_strikes)
{
    g_autoptr(GPtrArray) answers = g_ptr_array_new();
    g_autoptr(GPtrArray) strikes = g_ptr_array_new();
    fm_register_resolve(nodes, count, answers, strikes);
    g_autoptr(GArray) held = fm_labels_opinions(merge->labels, item);
    const FmAnswer in_force = fm_labels_answer(merge->labels, item);
    if (fm_label_is_final(in_force.label))
        g_array_prepend_val(held, in_force);
    count_changes(merge->counts, held, answers);

    size_t kept = 0, kept_strikes = 0;
    while (kept < answers->len && is_held(held, answers->pdata[kept], kept, kept + 1))
        kept++;
    const bool hides_strike = merge->labels->items[item].hides_strike;
    for (size_t i = 0; i < strikes->len; i++) {
        const int32_t label = ((FmNode *)strikes->pdata[i])->answer.label;
        kept_strikes += label == in_force.label ? hides_strike
                                                : fm_labels_is_struck(merge->labels, item, label);
    }
    merge->counts->strikes += strikes->len - kept_strikes;
    const bool reset = kept < held->len || kept_strikes < held_strikes + hides_strike;
    if (!reset && kept == answers->len && kept_strikes == strikes->len)
        return false;
    if (reset)
        fm_transaction_add(merge->step, FM_EVENT_RESET, item, FM_NO_CLASS);
    for (size_t i = reset ? 0 : kept; i < answers->len; i++)
        restate(merge, answers->pdata[i], i == 0 ? FM_REASON_IMPORT : FM_REASON_SECOND);
    for (size_t i = 0; i < strikes->len; i++)
        restate(merge, strikes->pdata[i], FM_REASON_IMPORT);
    return true;
}

/* Gives each node our item and its answer. The parts of a split region follow their mixed answer.
 */
static void read_answers(const FmCausalHistory *history, const GArray *item_index)
{
    for (FmNode *node = history->nodes; node < history->nodes + history->count; node++) {
        const FmLogRecord *record = &node->record;
        node->item = fm_item_index_find(item_index, record->pixels, record->copy);
        node->answer = (FmAnswer){fm_label_of_kind(record->kind, node->class_id), record->who,
                                  record->time, NULL};
        if (record->kind == FM_EVENT_MIXED)
            node->mixed = node;
        if (record->kind != FM_EVENT_PART || !record->name || !node->parent || !node->parent->mixed)
            continue;
        FmNode *mixed = node->mixed = node->parent->mixed;
        if (!mixed->parts)
            mixed->parts = g_array_new(true, false, sizeof(FmPart));
        g_array_append_vals(mixed->parts, &(FmPart){record->name, node->class_id}, 1);
        mixed->answer.parts = (const FmPart *)mixed->parts->data;
    }
}

static int compare_items(const void *a, const void *b)
{
    return (int)(*(FmNode *const *)a)->item - (int)(*(FmNode *const *)b)->item;
}

/* Sets, per item, whether it has changed. */
static void update_items(const Merge *merge, bool *changed)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_sized_new(1); /* the answers and strike-outs */
    for (FmNode *node = merge->history->nodes; node < merge->history->nodes + merge->history->count;
         node++)
        if (node->reached && node->item != FM_NO_ITEM && node->record.kind <= FM_EVENT_STRIKE &&
            node->record.kind != FM_EVENT_SKIP)
            g_ptr_array_add(statements, node);
    g_ptr_array_sort(statements, compare_items);
    FmNode **nodes = (FmNode **)statements->pdata;
    const GArray *strikes = merge->labels->strikes;
    for (uint32_t item = 0, end = 0, strike_end = 0; item < merge->labels->item_count; item++) {
        const size_t first = end, first_strike = strike_end;
        while (end < statements->len && nodes[end]->item == item)
            end++;
        while (strike_end < strikes->len &&
               g_array_index(strikes, FmObservation, strike_end).item == item)
            strike_end++;
        const FmItemState *state = &merge->labels->items[item];
        if (end > first || state->answer || state->strike)
            changed[item] =
                update_item(merge, item, nodes + first, end - first, strike_end - first_strike);
    }
}

/* Our latest copy of a record of the audit's, or NULL. */
static const FmEvent *find_sample(const FmLabelState *labels, const FmNode *node)
{
    for (size_t number = labels->events->len; number > 0; number--) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (event->item == node->item && event->name == node->record.name &&
            event->who == node->record.who && event->time == node->record.time && !event->undone)
            return event;
    }
    return NULL;
}

/* Their audit joins ours, where it was drawn with all imagery in view. An answer that was undone
 * there becomes one that was passed over. */
static void update_sample(const Merge *merge)
{
    FmNode *nodes = merge->history->nodes, *end = nodes + merge->history->count;
    g_autoptr(GPtrArray) additions = g_ptr_array_new();
    for (FmNode *node = nodes; node < end; node++)
        if (node->record.kind == FM_EVENT_IMAGERY && node->record.parent)
            g_ptr_array_add(additions, node);
    for (FmNode *node = nodes; node < end; node++) {
        bool counts = node->reached && node->record.kind == FM_EVENT_SAMPLE && node->record.name &&
                      node->item != FM_NO_ITEM;
        for (size_t k = 0; counts && k < additions->len; k++)
            counts = fm_node_saw(node, additions->pdata[k]);
        if (!counts)
            continue;
        node->answer.label = node->stands ? node->class_id : FM_NO_CLASS;
        const FmEvent *held = find_sample(merge->labels, node);
        if (held ? fm_labels_current_class(merge->labels, held->class_id) != node->answer.label
                 : node->stands)
            restate(merge, node, node->record.reason)->name = node->record.name;
    }
}

/* Counts their answers that changed nothing here. Fails if none is on an item that we have. */
static void count_theirs(const Merge *merge, const FmSession *colleague, const uint32_t *our_items,
                         const bool *changed)
{
    size_t count, matched = 0;
    const FmObservation *answers = fm_labels_observations(colleague->labels, &count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = our_items[answers[i].item];
        if (!fm_label_is_final(answers[i].label))
            continue;
        ++*(item == FM_NO_ITEM ? &merge->counts->unmatched : &matched);
        merge->counts->known += item != FM_NO_ITEM && !changed[item];
    }
    if (!matched && merge->counts->unmatched)
        fm_transaction_refuse(
            merge->step, "%s: none of its labeled items is in %s; the imagery must be the same",
            colleague->path, merge->step->session->path);
}

/* The step has changed the classes so far. */
static void update_labels(Merge merge, const FmSession *colleague, const GArray *our_index,
                          const GArray *their_index)
{
    const FmLabelState *ours = merge.step->session->labels;
    g_autoptr(FmLabelState) labels = fm_labels_copy(ours, ours->events->len);
    fm_labels_append(labels, (const FmEvent *)merge.step->events->data, merge.step->events->len);
    merge.labels = labels;
    read_answers(merge.history, our_index);

    g_autofree uint32_t *their_items = fm_items_match(our_index, their_index);
    g_autofree uint32_t *our_items = fm_items_match(their_index, our_index);
    bool could_draw_all = true;
    for (size_t item = 0; item < ours->item_count; item++)
        could_draw_all &= their_items[item] != FM_NO_ITEM;
    if (could_draw_all)
        update_sample(&merge);
    g_autofree bool *changed = g_new0(bool, ours->item_count);
    update_items(&merge, changed);
    update_colours(&merge);
    count_theirs(&merge, colleague, our_items, changed);
}

bool fm_session_merge(FmSession *session, const char *path, FmImportCounts *counts, GError **error)
{
    *counts = (FmImportCounts){0};
    g_autoptr(FmSession) colleague = fm_session_open(path, session->annotator, FM_OPEN_READ, error);
    if (!colleague)
        return false;
    g_autoptr(GArray) their_index = fm_item_index_new(colleague->pool);
    g_autoptr(GArray) our_index = fm_item_index_new(session->pool);
    g_autoptr(GArray) theirs = fm_causal_read(colleague, their_index, error);
    if (!theirs)
        return false;
    g_auto(FmTransaction) step = fm_transaction_begin(session);
    if (fm_session_has_new_items(session))
        fm_transaction_refuse(&step, "%s: imagery has just been added; import again",
                              session->path);
    g_autoptr(GArray) ours =
        fm_transaction_check(&step, error) ? fm_causal_read(session, our_index, error) : NULL;
    if (!ours)
        return false;

    g_auto(FmCausalHistory) history = fm_causal_join(ours, theirs);
    fm_transaction_add(&step, FM_EVENT_EXCHANGE, FM_NO_ITEM, FM_NO_CLASS)->target =
        g_array_index(theirs, FmLogRecord, theirs->len - 1).id;
    counts->changed_classes = fm_lineage_update_classes(&step, &history);
    counts->new_classes = step.new_classes;
    if (!step.error)
        update_labels((Merge){&step, &history, NULL, counts}, colleague, our_index, their_index);
    if (!fm_transaction_check(&step, error))
        return false;
    /* Records of exchanges alone are no news, or two files would never stop adding to each other.
     */
    bool has_news = step.events->len > 1;
    for (size_t i = 0; i < history.received->len; i++)
        has_news |= g_array_index(history.received, FmLogRecord, i).kind != FM_EVENT_EXCHANGE;
    return !has_news || (fm_store_append_records(session->store, history.received, error) &&
                         fm_transaction_commit(&step, error));
}
