#include "session/roster.h"

#include "base/text.h"

typedef enum {
    DORMANT, /* its creation was undone */
    LIVING,
    MERGED,
    REMOVED,
} State;

typedef struct {
    State state;
    const char *name;
    int key;
    int32_t heir; /* with MERGED */
    int64_t birth;
    size_t index; /* in `classes`, with LIVING */
} Entry;

struct FmRoster {
    GArray *entries;     /* Entry, by id */
    GArray *classes;     /* FmClass */
    GHashTable *by_name; /* folded name -> FmClass */
    bool unsettled;
};

FmRoster *fm_roster_new(void)
{
    FmRoster *roster = g_new0(FmRoster, 1);
    roster->entries = g_array_new(false, false, sizeof(Entry));
    roster->classes = g_array_new(false, false, sizeof(FmClass));
    roster->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return roster;
}

void fm_roster_free(FmRoster *roster)
{
    g_array_unref(roster->entries);
    g_array_unref(roster->classes);
    g_hash_table_unref(roster->by_name);
    g_free(roster);
}

void fm_roster_reset(FmRoster *roster)
{
    g_array_set_size(roster->entries, 0);
    roster->unsettled = true;
}

static Entry *entry_of(const FmRoster *roster, int64_t id)
{
    return id >= 0 && id < roster->entries->len ? &g_array_index(roster->entries, Entry, id) : NULL;
}

static bool wake(FmRoster *roster, Entry *entry)
{
    if (entry && entry->state == DORMANT) {
        entry->state = LIVING;
        roster->unsettled = true;
    }
    return entry && entry->state == LIVING;
}

void fm_roster_apply(FmRoster *roster, const FmEvent *event, bool undone)
{
    if (event->kind == FM_EVENT_CLASS_ADD) {
        const Entry entry = {.name = event->name, .key = (int)event->target, .birth = event->time};
        g_array_append_val(roster->entries, entry);
    }
    Entry *entry = entry_of(roster, event->class_id);
    if (undone || !wake(roster, entry) || event->item != FM_NO_ITEM)
        return;

    roster->unsettled = true;
    if (event->kind == FM_EVENT_CLASS_RENAME) {
        entry->name = event->name;
    } else if (event->kind == FM_EVENT_CLASS_REMOVE) {
        entry->state = REMOVED;
    } else if (event->kind == FM_EVENT_CLASS_MERGE &&
               wake(roster, entry_of(roster, event->target))) {
        entry->state = MERGED; /* into a living class, so heirs form no cycle */
        entry->heir = (int32_t)event->target;
    }
}

int fm_roster_digit(const char *name)
{
    return g_ascii_isdigit(name[0]) && !name[1] ? g_ascii_digit_value(name[0]) : FM_NO_KEY;
}

static unsigned key_bit(int key)
{
    return key == FM_NO_KEY ? 0 : 1U << (unsigned)key;
}

/* A class named by a digit has that key, whoever was given it. */
static void hand_out_keys(FmRoster *roster)
{
    FmClass *classes = (FmClass *)roster->classes->data;
    unsigned taken = 0;
    for (size_t i = 0; i < roster->classes->len; i++) {
        classes[i].key = fm_roster_digit(classes[i].name);
        taken |= key_bit(classes[i].key);
    }
    for (size_t i = 0; i < roster->classes->len; i++) {
        const int given = entry_of(roster, classes[i].id)->key;
        if (classes[i].key == FM_NO_KEY && !(taken & key_bit(given))) {
            classes[i].key = given;
            taken |= key_bit(given);
        }
    }
}

void fm_roster_settle(FmRoster *roster)
{
    if (!roster->unsettled)
        return;
    roster->unsettled = false;
    g_array_set_size(roster->classes, 0);
    for (int32_t id = 0; id < (int32_t)roster->entries->len; id++) {
        Entry *entry = entry_of(roster, id);
        if (entry->state != LIVING)
            continue;
        g_autofree char *folded = fm_text_fold(entry->name);
        const FmClass class = {.id = id, .name = entry->name, .folded = g_intern_string(folded)};
        entry->index = roster->classes->len;
        g_array_append_val(roster->classes, class);
    }
    hand_out_keys(roster);

    g_hash_table_remove_all(roster->by_name);
    for (size_t i = 0; i < roster->classes->len; i++) {
        FmClass *class = &g_array_index(roster->classes, FmClass, i);
        g_hash_table_insert(roster->by_name, (char *)class->folded, class);
    }
}

int32_t fm_roster_heir(const FmRoster *roster, int32_t id)
{
    const Entry *entry;
    while ((entry = entry_of(roster, id)) && entry->state == MERGED)
        id = entry->heir;
    return entry && entry->state == LIVING ? id : FM_NO_CLASS;
}

int64_t fm_roster_birth(const FmRoster *roster, int32_t id)
{
    const Entry *entry = entry_of(roster, id);
    return entry ? entry->birth : -1;
}

GArray *fm_roster_classes(const FmRoster *roster)
{
    return roster->classes;
}

FmClass *fm_roster_class(const FmRoster *roster, int32_t id)
{
    const Entry *entry = entry_of(roster, id);
    return entry && entry->state == LIVING ? &g_array_index(roster->classes, FmClass, entry->index)
                                           : NULL;
}

FmClass *fm_roster_find(const FmRoster *roster, const char *folded)
{
    return g_hash_table_lookup(roster->by_name, folded);
}

unsigned fm_roster_taken_keys(const FmRoster *roster)
{
    unsigned taken = 0;
    for (size_t i = 0; i < roster->classes->len; i++) {
        const FmClass *class = &g_array_index(roster->classes, FmClass, i);
        taken |= key_bit(class->key) | key_bit(entry_of(roster, class->id)->key);
    }
    return taken;
}
