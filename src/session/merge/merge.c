/* Importing a colleague's session file, which may have begun as a copy of ours.
 *
 * The classes and answers that both should have are a function of their joint history alone, so
 * sessions that hold the same records agree, in whatever order those came. An import keeps the
 * records that are new, and logs the events that take the label state to that state. */
#include "session/row_import.h"

#include "base/text.h"
#include "session/merge/class_lineage.h"
#include "session/merge/multi_value_register.h"
#include "session/transaction.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct {
    FmTransaction *step;
    const FmCausalHistory *history;
    const FmLineage *lineage;
    const GArray *item_index, *their_index;
    GHashTable *class_ids; /* the lineage's classes -> our id + 1 */
    FmLabelState *labels;  /* ours, with the step's changes to the classes */
    bool *changed;         /* by item */
    FmImportCounts *counts;
} Merge;

bool fm_is_session_file(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[72]; /* the last four are its application_id, which for a GeoPackage starts GP */
    const int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return false;
    const bool matches = read(file, start, sizeof start) == sizeof start &&
                         memcmp(start, magic, sizeof magic) == 0 &&
                         memcmp(start + 68, "GP", 2) != 0;
    close(file);
    return matches;
}

static int32_t class_id(const Merge *merge, const char *class)
{
    const int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(merge->class_ids, class));
    return number ? number - 1 : FM_NO_CLASS;
}

static void set_class_id(const Merge *merge, const char *class, int32_t id)
{
    g_hash_table_insert(merge->class_ids, (void *)class, GINT_TO_POINTER(id + 1));
}

/* The name of a class that the other file may have brought, checked as a typed one is. */
static const char *clean_name(const Merge *merge, const char *class, GError **error)
{
    g_autofree char *name =
        fm_text_clean_name(g_hash_table_lookup(merge->lineage->spellings, class), "class", error);
    return g_intern_string(name);
}

static bool update_class(const Merge *merge, const FmClass *class, GError **error)
{
    const char *heir = merge->lineage->heirs[class->id];
    if (heir && class_id(merge, heir) == FM_NO_CLASS)
        set_class_id(merge, heir, class->id);
    const int32_t id = class_id(merge, heir);
    const char *name = id == class->id ? clean_name(merge, heir, error) : NULL;
    if (id == class->id && (!name || name == class->name))
        return name != NULL;

    FmEvent *event = fm_transaction_add(merge->step, name   ? FM_EVENT_CLASS_RENAME
                                                     : heir ? FM_EVENT_CLASS_MERGE
                                                            : FM_EVENT_CLASS_REMOVE);
    event->class_id = class->id;
    event->name = name;
    event->target = name ? -1 : id;
    merge->counts->changed_classes++;
    return true;
}

/* Our classes keep their ids, and with them their keys and default colours. */
static bool update_classes(const Merge *merge, GError **error)
{
    const FmLabelState *ours = merge->step->session->labels;
    for (size_t i = 0; i < fm_labels_class_count(ours); i++) {
        const FmClass *class = fm_labels_class_at(ours, i);
        if (merge->lineage->heirs[class->id] == class->folded)
            set_class_id(merge, class->folded, class->id);
    }
    for (size_t i = 0; i < fm_labels_class_count(ours); i++)
        if (!update_class(merge, fm_labels_class_at(ours, i), error))
            return false;
    for (size_t i = 0; i < merge->lineage->in_order->len; i++) {
        const char *class = merge->lineage->in_order->pdata[i];
        if (class_id(merge, class) != FM_NO_CLASS)
            continue;
        const char *name = clean_name(merge, class, error);
        const int32_t id =
            name ? fm_transaction_create_class(merge->step, name, error) : FM_NO_CLASS;
        if (id == FM_NO_CLASS)
            return false;
        set_class_id(merge, class, id);
    }
    return true;
}

/* A class has the latest colour that anyone chose for it. Failing that it has its default: ours, or
 * for a class that is new to us theirs, unless that is too like one of ours. */
static void update_colours(const Merge *merge)
{
    const FmLabelState *ours = merge->step->session->labels;
    const FmLogRecord *latest[FM_MAX_CLASSES] = {0};
    for (size_t i = 0; i < merge->history->count; i++) {
        const FmNode *node = &merge->history->nodes[i];
        const int32_t id = class_id(merge, merge->lineage->classes[i]);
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

static void log_statement(const Merge *merge, const FmStatement *statement, FmReason reason)
{
    FmEvent *event = fm_transaction_add_answer(
        merge->step, (FmObservation){statement->item, statement->label}, reason);
    event->kind = statement->node->record.kind;
    event->who = statement->node->record.who;
    event->time = statement->node->record.time;
    if (reason == FM_REASON_IMPORT && statement->node->record.reason == FM_REASON_STROKE)
        event->reason = FM_REASON_STROKE;
    fm_transaction_add_parts(merge->step, statement->parts);
}

static bool are_same_parts(const FmPart *a, const FmPart *b)
{
    for (; a && b && a->pixels && a->pixels == b->pixels && a->class_id == b->class_id; a++)
        b++;
    return !(a && a->pixels) && !(b && b->pixels);
}

/* Whether the statement is among `held`, which are FmAnswer. */
static bool is_held(const GArray *held, const FmStatement *statement, size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, held->len); i++) {
        const FmAnswer *answer = &g_array_index(held, FmAnswer, i);
        if (answer->label == statement->label && answer->who == statement->node->record.who &&
            answer->time == statement->node->record.time &&
            are_same_parts(answer->parts, statement->parts))
            return true;
    }
    return false;
}

static void count_changes(FmImportCounts *counts, const GArray *held, const GArray *answers)
{
    const FmStatement *wanted = (const FmStatement *)answers->data;
    counts->removed += held->len && !answers->len;
    counts->added += !held->len && answers->len;
    counts->changed += held->len && answers->len && !is_held(held, wanted, 0, 1);
    bool conflict = false;
    for (size_t i = 1; i < answers->len; i++) {
        if (!is_held(held, &wanted[i], 1, held->len)) {
            counts->opinions++;
            conflict |= wanted[i].label != wanted[0].label;
        }
    }
    counts->conflicts += conflict;
}

/* Logs what the item lacks. If it has anything that it should not, it is first reset. */
static void update_item(const Merge *merge, uint32_t item, const GArray *answers,
                        const GArray *strikes, size_t held_strikes)
{
    g_autoptr(GArray) held = fm_labels_opinions(merge->labels, item);
    const FmAnswer in_force = fm_labels_answer(merge->labels, item);
    if (fm_label_is_final(in_force.label))
        g_array_prepend_val(held, in_force);
    count_changes(merge->counts, held, answers);

    const FmStatement *wanted = (const FmStatement *)answers->data;
    const FmStatement *struck = (const FmStatement *)strikes->data;
    size_t kept = 0;
    while (kept < answers->len && is_held(held, &wanted[kept], kept, kept + 1))
        kept++;
    const bool hides_strike = merge->labels->items[item].hides_strike;
    size_t kept_strikes = 0;
    for (size_t i = 0; i < strikes->len; i++)
        kept_strikes += struck[i].label == in_force.label
                            ? hides_strike
                            : fm_labels_is_struck(merge->labels, item, struck[i].label);
    const size_t new_strikes = strikes->len - kept_strikes;
    merge->counts->strikes += new_strikes;

    const size_t logged = merge->step->events->len;
    const bool reset = kept < held->len || kept_strikes < held_strikes + hides_strike;
    if (reset)
        fm_transaction_add(merge->step, FM_EVENT_RESET)->item = item;
    for (size_t i = reset ? 0 : kept; i < answers->len; i++)
        log_statement(merge, &wanted[i], i == 0 ? FM_REASON_IMPORT : FM_REASON_SECOND);
    for (size_t i = 0; i < strikes->len; i++)
        if (new_strikes > 0 || merge->step->events->len > logged)
            log_statement(merge, &struck[i], FM_REASON_IMPORT);
    merge->changed[item] = merge->step->events->len > logged;
}

static int compare_items(const void *a, const void *b)
{
    return (int)((const FmStatement *)a)->item - (int)((const FmStatement *)b)->item;
}

/* What the copies of one answer have in common. */
static char *answer_key(const FmLogRecord *record)
{
    return g_strdup_printf("%" PRIu64 " %" PRIu32 " %" PRId64 " %s", record->pixels, record->copy,
                           record->time, record->who);
}

/* From an answer's key to its parts, as a GArray of FmPart. */
static GHashTable *list_parts(const Merge *merge)
{
    GHashTable *lists =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < merge->history->count; i++) {
        const FmNode *node = &merge->history->nodes[i];
        if (!node->stands || node->record.kind != FM_EVENT_PART || !node->record.name)
            continue;
        g_autofree char *key = answer_key(&node->record);
        GArray *parts = g_hash_table_lookup(lists, key);
        if (!parts)
            g_hash_table_insert(lists, g_strdup(key),
                                parts = g_array_new(true, false, sizeof(FmPart)));
        const FmPart part = {node->record.name, class_id(merge, merge->lineage->classes[i])};
        if (parts->len > 0 && g_array_index(parts, FmPart, 0).pixels == part.pixels)
            g_array_set_size(parts, 0); /* the answer was logged again */
        g_array_append_val(parts, part);
    }
    return lists;
}

/* The answers and strike-outs on items that we have, by item and then in the history's order. */
static GArray *list_statements(const Merge *merge, GHashTable *part_lists)
{
    GArray *statements = g_array_new(false, false, sizeof(FmStatement));
    for (size_t i = 0; i < merge->history->count; i++) {
        const FmNode *node = &merge->history->nodes[i];
        const FmEventKind kind = node->record.kind;
        if (!node->reached || kind > FM_EVENT_STRIKE || kind == FM_EVENT_SKIP)
            continue;
        g_autofree char *key = kind == FM_EVENT_MIXED ? answer_key(&node->record) : NULL;
        const GArray *parts = key ? g_hash_table_lookup(part_lists, key) : NULL;
        const FmStatement statement = {
            node, fm_item_index_find(merge->item_index, node->record.pixels, node->record.copy),
            kind == FM_EVENT_UNUSABLE ? FM_UNUSABLE
            : kind == FM_EVENT_MIXED  ? FM_MIXED
            : kind == FM_EVENT_CLEAR  ? FM_NO_CLASS
                                      : class_id(merge, merge->lineage->classes[i]),
            parts ? (const FmPart *)parts->data : NULL};
        if (statement.item != FM_NO_ITEM)
            g_array_append_val(statements, statement);
    }
    g_array_sort(statements, compare_items);
    return statements;
}

static void update_items(const Merge *merge)
{
    g_autoptr(GHashTable) part_lists = list_parts(merge);
    g_autoptr(GArray) statements = list_statements(merge, part_lists);
    g_autoptr(GArray) answers = g_array_new(false, false, sizeof(FmStatement));
    g_autoptr(GArray) strikes = g_array_new(false, false, sizeof(FmStatement));
    const FmStatement *all = (const FmStatement *)statements->data;
    size_t strike_count;
    const FmObservation *held = fm_labels_strikes(merge->labels, &strike_count);
    size_t end = 0;
    size_t strike_end = 0;
    for (uint32_t item = 0; item < merge->labels->item_count; item++) {
        const size_t first = end;
        const size_t first_strike = strike_end;
        while (end < statements->len && all[end].item == item)
            end++;
        while (strike_end < strike_count && held[strike_end].item == item)
            strike_end++;
        g_array_set_size(answers, 0);
        g_array_set_size(strikes, 0);
        if (end > first)
            fm_register_resolve(all + first, end - first, answers, strikes);
        update_item(merge, item, answers, strikes, strike_end - first_strike);
    }
}

/* Our latest copy of a record of the audit's, or NULL. */
static const FmEvent *find_sample(const FmLabelState *labels, const FmLogRecord *record,
                                  uint32_t item)
{
    for (size_t number = labels->events->len; number > 0; number--) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (event->item == item && event->name == record->name && event->who == record->who &&
            event->time == record->time && fm_labels_stands(labels, number))
            return event;
    }
    return NULL;
}

/* Their audit joins ours, if it could have drawn any of our items. An answer that was undone there
 * becomes one that was passed over. */
static void update_sample(const Merge *merge)
{
    g_autofree uint32_t *matches = fm_items_match(merge->item_index, merge->their_index);
    for (size_t item = 0; item < merge->labels->item_count; item++)
        if (matches[item] == FM_NO_ITEM)
            return;
    g_autoptr(GPtrArray) additions = g_ptr_array_new();
    for (size_t i = 0; i < merge->history->count; i++)
        if (merge->history->nodes[i].record.kind == FM_EVENT_IMAGERY &&
            merge->history->nodes[i].record.parent)
            g_ptr_array_add(additions, &merge->history->nodes[i]);
    for (size_t i = 0; i < merge->history->count; i++) {
        const FmNode *node = &merge->history->nodes[i];
        const FmLogRecord *record = &node->record;
        bool saw_all = node->reached && record->kind == FM_EVENT_SAMPLE;
        for (size_t k = 0; saw_all && k < additions->len; k++)
            saw_all = fm_node_saw(node, additions->pdata[k]);
        if (!saw_all || !record->name)
            continue;
        const FmStatement drawn = {
            node, fm_item_index_find(merge->item_index, record->pixels, record->copy),
            node->stands ? class_id(merge, merge->lineage->classes[i]) : FM_NO_CLASS, NULL};
        const FmEvent *held = find_sample(merge->labels, record, drawn.item);
        if (drawn.item == FM_NO_ITEM ||
            (held ? fm_labels_current_class(merge->labels, held->class_id) == drawn.label
                  : !node->stands))
            continue;
        log_statement(merge, &drawn, record->reason);
        g_array_index(merge->step->events, FmEvent, merge->step->events->len - 1).name =
            record->name;
    }
}

/* Counts their answers that changed nothing here. Fails if none is on an item that we have. */
static bool count_theirs(const Merge *merge, const FmSession *colleague, GError **error)
{
    size_t count;
    size_t matched = 0;
    const FmObservation *answers = fm_labels_observations(colleague->labels, &count);
    g_autofree uint32_t *matches = fm_items_match(merge->their_index, merge->item_index);
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = matches[answers[i].item];
        if (!fm_label_is_final(answers[i].label))
            continue;
        ++*(item == FM_NO_ITEM ? &merge->counts->unmatched : &matched);
        merge->counts->known += item != FM_NO_ITEM && !merge->changed[item];
    }
    return matched || !merge->counts->unmatched ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: none of its labeled items is in %s; the imagery and --patch must match",
                   colleague->path, merge->step->session->path);
}

static bool update_label_state(Merge *merge, const FmSession *colleague, GError **error)
{
    const FmLabelState *ours = merge->step->session->labels;
    const GArray *events = merge->step->events;
    if (!update_classes(merge, error))
        return false;
    merge->labels = fm_labels_new(ours->item_count);
    fm_labels_append(merge->labels, (const FmEvent *)ours->events->data, ours->events->len);
    fm_labels_append(merge->labels, (const FmEvent *)events->data, events->len);
    update_sample(merge);
    update_items(merge);
    update_colours(merge);
    g_clear_pointer(&merge->labels, fm_labels_free);
    merge->counts->new_classes = merge->step->new_classes;
    return count_theirs(merge, colleague, error);
}

/* Records of exchanges alone do not count, or two files would never stop adding to one another. */
static bool has_new_records(const GArray *records)
{
    for (size_t i = 0; i < records->len; i++)
        if (g_array_index(records, FmLogRecord, i).kind != FM_EVENT_EXCHANGE)
            return true;
    return false;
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
    g_auto(FmTransaction) step = {0};
    if (!theirs || !fm_transaction_begin(&step, session, error))
        return false;
    if (fm_session_has_new_items(session))
        return fm_fail(error, FM_ERROR_INPUT, "%s: imagery has just been added; import again",
                       session->path);
    g_autoptr(GArray) ours = fm_causal_read(session, our_index, error);
    if (!ours)
        return false;

    g_auto(FmCausalHistory) history = fm_causal_join(ours, theirs);
    g_auto(FmLineage) lineage = fm_lineage_trace(&history, session->labels);
    g_autoptr(GHashTable) class_ids = g_hash_table_new(NULL, NULL);
    g_autofree bool *changed = g_new0(bool, session->labels->item_count);
    Merge merge = {&step,     &history, &lineage, our_index, their_index,
                   class_ids, NULL,     changed,  counts};
    fm_transaction_add(&step, FM_EVENT_EXCHANGE)->target =
        g_array_index(theirs, FmLogRecord, theirs->len - 1).id;
    if (!update_label_state(&merge, colleague, error))
        return false;
    if (step.events->len == 1 && !has_new_records(history.received))
        return true;
    return fm_store_append_records(session->store, history.received, error) &&
           fm_transaction_commit(&step, error);
}
