#include "session/merge/class_lineage.h"

#include "base/text.h"

/* A class's creation, rename, merge or removal. `from` is NULL for the first, `to` for the last. */
typedef struct {
    const FmNode *node;
    const char *from, *to;
    bool applies; /* it stands, and closes no cycle */
} Change;

typedef struct {
    GArray *changes;       /* Change */
    GPtrArray *undone;     /* the FmNode of the renames that do not stand */
    GHashTable *by_name;   /* name -> GPtrArray of the Change from it or to it */
    GHashTable *folded;    /* spelling -> name */
    GHashTable *spellings; /* name -> spelling */
} Tracer;

static const char *fold(const Tracer *tracer, const char *spelling)
{
    const char *name = g_hash_table_lookup(tracer->folded, spelling);
    if (spelling && !name) {
        g_autofree char *folded = fm_text_fold(spelling);
        name = g_intern_string(folded);
        g_hash_table_insert(tracer->folded, (void *)spelling, (void *)name);
        g_hash_table_insert(tracer->spellings, (void *)name, (void *)spelling);
    }
    return name;
}

/* The name that the node's author would have used without the renames that were undone since. */
static const char *name_at(const Tracer *tracer, const FmNode *node, const char *spelling)
{
    for (size_t i = tracer->undone->len; i-- > 0;) {
        const FmNode *rename = tracer->undone->pdata[i];
        if (spelling == rename->record.name && node != rename && fm_node_saw_standing(node, rename))
            spelling = rename->record.class_name;
    }
    return fold(tracer, spelling);
}

/* Whether the change was made, or last redone, with `node` in view. */
static bool came_after(const Change *change, const FmNode *node)
{
    const FmNode *toggle = change->node->step->toggle;
    return fm_node_saw(toggle && change->node->stands ? toggle : change->node, node);
}

/* Whether both saw one class get the name `change->from`, and neither saw it lose that name. */
static bool is_same_class(const GPtrArray *changes, const Change *change, const FmNode *node)
{
    for (size_t i = 0; i < changes->len; i++) {
        const Change *naming = changes->pdata[i];
        bool shared = naming->to == change->from && fm_node_saw(node, naming->node) &&
                      fm_node_saw(change->node, naming->node);
        for (size_t k = 0; shared && k < changes->len; k++) {
            const Change *end = changes->pdata[k];
            shared = end == change || end == naming || end->from != change->from || !end->applies ||
                     !came_after(end, naming->node) ||
                     !(fm_node_saw(node, end->node) || fm_node_saw(change->node, end->node));
        }
        if (shared)
            return true;
    }
    return false;
}

/* Whether a change is yet to be made to the class `name` as of `at`, for the record `origin`. */
static bool concerns(const GPtrArray *changes, const Change *change, const char *name,
                     const FmNode *at, const FmNode *origin)
{
    if (change->from != name || fm_node_saw_standing(at, change->node) ||
        (!change->node->stands && change->node->record.kind == FM_EVENT_CLASS_RENAME))
        return false;
    if (!change->to)
        return came_after(change, at) && came_after(change, origin);
    return came_after(change, at) || is_same_class(changes, change, at);
}

static int preference(const Change *change, const FmNode *at)
{
    return 2 * came_after(change, at) + (change->to != NULL);
}

static Change *next_change(const Tracer *tracer, const char *name, const FmNode *at,
                           const FmNode *origin)
{
    const GPtrArray *changes = g_hash_table_lookup(tracer->by_name, name);
    g_autoptr(GPtrArray) ends = g_ptr_array_new(); /* the FmNode so far that took its name */
    Change *best = NULL;
    for (size_t i = 0; changes && i < changes->len; i++) {
        Change *change = changes->pdata[i];
        bool is_next = concerns(changes, change, name, at, origin);
        /* Whoever saw the class lose this name meant a namesake. */
        for (size_t k = 0; is_next && k < ends->len; k++)
            is_next = !fm_node_saw_standing(change->node, ends->pdata[k]);
        if (is_next && change->applies == change->node->stands)
            g_ptr_array_add(ends, (void *)change->node);
        is_next &= change->applies;
        const int lead = is_next && best ? preference(change, at) - preference(best, at) : is_next;
        if (is_next &&
            (lead > 0 || (lead == 0 && change->node->record.time < best->node->record.time)))
            best = change;
    }
    return best;
}

static const char *follow(const Tracer *tracer, const FmNode *origin, const char *spelling,
                          bool through_merges)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (;;) {
        const Change *last = path->len ? path->pdata[path->len - 1] : NULL;
        const char *name = last ? last->to : name_at(tracer, origin, spelling);
        Change *change = next_change(tracer, name, last ? last->node : origin, origin);
        if (!change)
            return name;
        if (!through_merges && change->node->record.kind == FM_EVENT_CLASS_MERGE)
            return NULL;
        guint start;
        if (!g_ptr_array_find(path, change, &start)) {
            g_ptr_array_add(path, change);
            continue;
        }
        /* Concurrent merges of classes into one another form a cycle. Its last change is dropped.
         */
        for (size_t i = start; i < path->len; i++)
            change = MAX(change, (Change *)path->pdata[i]);
        change->applies = false;
        g_ptr_array_set_size(path, 0);
    }
}

static void list_changes(const Tracer *tracer, const FmCausalHistory *history)
{
    for (const FmNode *node = history->nodes; node < history->nodes + history->count; node++) {
        const FmLogRecord *record = &node->record;
        if (!node->reached || record->kind < FM_EVENT_CLASS_ADD ||
            record->kind > FM_EVENT_CLASS_REMOVE)
            continue;
        const bool merges = record->kind == FM_EVENT_CLASS_MERGE;
        const Change change = {node, name_at(tracer, node, record->class_name),
                               merges ? name_at(tracer, node, record->name)
                                      : fold(tracer, record->name),
                               node->stands};
        g_array_append_val(tracer->changes, change);
        if (record->kind == FM_EVENT_CLASS_RENAME && !node->stands)
            g_ptr_array_add(tracer->undone, (void *)node);
    }
    for (size_t i = 0; i < 2 * (size_t)tracer->changes->len; i++) {
        Change *change = &g_array_index(tracer->changes, Change, i / 2);
        void *name = (void *)(i % 2 ? change->to : change->from);
        if (!name || (i % 2 && name == change->from))
            continue;
        if (!g_hash_table_contains(tracer->by_name, name))
            g_hash_table_insert(tracer->by_name, name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(tracer->by_name, name), change);
    }
}

FmLineage fm_lineage_trace(const FmCausalHistory *history, const FmLabelState *ours)
{
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    g_autoptr(GPtrArray) undone = g_ptr_array_new();
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) folded = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
    const Tracer tracer = {changes, undone, by_name, folded, spellings};
    list_changes(&tracer, history);

    const FmLineage lineage = {g_new0(const char *, history->count), g_hash_table_new(NULL, NULL),
                               g_ptr_array_new(), g_new0(const char *, ours->logged_classes + 1)};
    for (size_t i = 0; i < history->count; i++) {
        const FmNode *node = &history->nodes[i];
        const char *given = node->record.kind < FM_EVENT_CLASS_ADD ? NULL : node->record.name;
        if (!node->reached || node->record.kind == FM_EVENT_CLASS_REMOVE)
            continue;
        const bool is_colour = node->record.kind == FM_EVENT_CLASS_COLOUR; /* a merge ends it */
        const char *class =
            follow(&tracer, node, given ? given : node->record.class_name, !is_colour);
        lineage.classes[i] = class;
        if (!class || !node->stands || is_colour)
            continue;
        void *spelling = g_hash_table_lookup(lineage.spellings, class);
        if (!spelling) {
            g_ptr_array_add(lineage.in_order, (void *)class);
            spelling = g_hash_table_lookup(spellings, class);
        }
        /* A class that was merged away has no say in how its heir is spelled. */
        if (node->record.kind != FM_EVENT_CLASS_MERGE && fold(&tracer, given) == class &&
            follow(&tracer, node, given, false))
            spelling = (void *)given;
        g_hash_table_insert(lineage.spellings, (void *)class, spelling);
    }
    for (size_t i = 0; i < fm_labels_class_count(ours); i++) {
        const FmClass *class = fm_labels_class_at(ours, i);
        const char *heir = follow(&tracer, history->our_end, class->name, true);
        if (!g_hash_table_contains(lineage.spellings, heir))
            heir = g_hash_table_contains(lineage.spellings, class->folded) ? class->folded : NULL;
        lineage.heirs[class->id] = heir;
    }
    return lineage;
}

void fm_lineage_clear(FmLineage *lineage)
{
    g_free(lineage->classes);
    g_hash_table_unref(lineage->spellings);
    g_ptr_array_unref(lineage->in_order);
    g_free(lineage->heirs);
}
