#include "session/labels/class_table.h"

#include "base/text.h"

#include <math.h>

typedef enum {
    UNDONE, /* its creation was undone */
    ACTIVE,
    MERGED,
    REMOVED,
} State;

typedef struct {
    State state;
    const char *name;
    int key;
    uint32_t colour, default_colour;
    int32_t heir; /* with MERGED */
    size_t index; /* in `classes`, with ACTIVE */
} Entry;

struct FmClassTable {
    GArray *entries;     /* Entry, by id */
    GArray *classes;     /* FmClass */
    GHashTable *by_name; /* folded name -> FmClass */
    bool stale;
};

FmClassTable *fm_class_table_new(void)
{
    FmClassTable *table = g_new0(FmClassTable, 1);
    table->entries = g_array_new(false, false, sizeof(Entry));
    table->classes = g_array_new(false, false, sizeof(FmClass));
    table->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    return table;
}

void fm_class_table_free(FmClassTable *table)
{
    g_array_unref(table->entries);
    g_array_unref(table->classes);
    g_hash_table_unref(table->by_name);
    g_free(table);
}

void fm_class_table_reset(FmClassTable *table)
{
    g_array_set_size(table->entries, 0);
    table->stale = true;
}

static Entry *entry_of(const FmClassTable *table, int64_t id)
{
    return id >= 0 && id < table->entries->len ? &g_array_index(table->entries, Entry, id) : NULL;
}

static bool activate(FmClassTable *table, Entry *entry)
{
    if (entry && entry->state == UNDONE) {
        entry->state = ACTIVE;
        table->stale = true;
    }
    return entry && entry->state == ACTIVE;
}

void fm_class_table_apply(FmClassTable *table, const FmEvent *event, bool undone)
{
    if (event->kind == FM_EVENT_CLASS_ADD) {
        const uint32_t colour = fm_class_colour(event->class_id);
        const Entry entry = {UNDONE, event->name, (int)event->target, colour,
                             .default_colour = colour};
        g_array_append_val(table->entries, entry);
    }
    Entry *entry = entry_of(table, event->class_id);
    if (event->kind == FM_EVENT_CLASS_COLOUR && event->reason == FM_REASON_NONE)
        entry->colour = entry->default_colour =
            (uint32_t)event->target; /* lasts as its name does */
    if (undone || !activate(table, entry) || event->item != FM_NO_ITEM)
        return;

    table->stale = true;
    if (event->kind == FM_EVENT_CLASS_RENAME) {
        entry->name = event->name;
    } else if (event->kind == FM_EVENT_CLASS_COLOUR) {
        entry->colour = (uint32_t)event->target;
    } else if (event->kind == FM_EVENT_CLASS_REMOVE) {
        entry->state = REMOVED;
    } else if (event->kind == FM_EVENT_CLASS_MERGE &&
               activate(table, entry_of(table, event->target))) {
        entry->state = MERGED; /* into an active class, so heirs form no cycle */
        entry->heir = (int32_t)event->target;
    }
}

int fm_class_table_digit(const char *name)
{
    return g_ascii_isdigit(name[0]) && !name[1] ? g_ascii_digit_value(name[0]) : FM_NO_KEY;
}

static unsigned key_bit(int key)
{
    return key == FM_NO_KEY ? 0 : 1U << (unsigned)key;
}

/* A class named by a digit has that key, whoever was given it. */
static void assign_keys(FmClassTable *table)
{
    FmClass *classes = (FmClass *)table->classes->data;
    unsigned taken = 0;
    for (size_t i = 0; i < table->classes->len; i++) {
        classes[i].key = fm_class_table_digit(classes[i].name);
        taken |= key_bit(classes[i].key);
    }
    for (size_t i = 0; i < table->classes->len; i++) {
        const int given = entry_of(table, classes[i].id)->key;
        if (classes[i].key == FM_NO_KEY && !(taken & key_bit(given))) {
            classes[i].key = given;
            taken |= key_bit(given);
        }
    }
}

void fm_class_table_rebuild(FmClassTable *table)
{
    if (!table->stale)
        return;
    table->stale = false;
    g_array_set_size(table->classes, 0);
    for (int32_t id = 0; id < (int32_t)table->entries->len; id++) {
        Entry *entry = entry_of(table, id);
        if (entry->state != ACTIVE)
            continue;
        g_autofree char *folded = fm_text_fold(entry->name);
        const FmClass class = {.id = id,
                               .name = entry->name,
                               .folded = g_intern_string(folded),
                               .colour = entry->colour,
                               .default_colour = entry->default_colour};
        entry->index = table->classes->len;
        g_array_append_val(table->classes, class);
    }
    assign_keys(table);

    g_hash_table_remove_all(table->by_name);
    for (size_t i = 0; i < table->classes->len; i++) {
        FmClass *class = &g_array_index(table->classes, FmClass, i);
        g_hash_table_insert(table->by_name, (char *)class->folded, class);
    }
}

int32_t fm_class_table_heir(const FmClassTable *table, int32_t id)
{
    const Entry *entry;
    while ((entry = entry_of(table, id)) && entry->state == MERGED)
        id = entry->heir;
    return entry && entry->state == ACTIVE ? id : FM_NO_CLASS;
}

GArray *fm_class_table_classes(const FmClassTable *table)
{
    return table->classes;
}

FmClass *fm_class_table_class(const FmClassTable *table, int32_t id)
{
    const Entry *entry = entry_of(table, id);
    return entry && entry->state == ACTIVE ? &g_array_index(table->classes, FmClass, entry->index)
                                           : NULL;
}

FmClass *fm_class_table_find(const FmClassTable *table, const char *folded)
{
    return g_hash_table_lookup(table->by_name, folded);
}

unsigned fm_class_table_taken_keys(const FmClassTable *table)
{
    unsigned taken = 0;
    for (size_t i = 0; i < table->classes->len; i++) {
        const FmClass *class = &g_array_index(table->classes, FmClass, i);
        taken |= key_bit(class->key) | key_bit(entry_of(table, class->id)->key);
    }
    return taken;
}

/* Twelve colours that are easy to tell apart on dark and light; then hues a golden angle apart. */
uint32_t fm_class_colour(int32_t id)
{
    static const uint32_t first[] = {
        0x4ea5f5, 0xf59e3b, 0x4cc763, 0xf0566a, 0xb583f2, 0xe8d83e,
        0x35d0c5, 0xf583cb, 0xb5835a, 0xa9d96c, 0x6f7bf0, 0xb8c0c8,
    };
    if (id < (int32_t)G_N_ELEMENTS(first))
        return first[id];

    const double hue = id * G_PI * (3 - sqrt(5));
    const double level = 140 + 20 * (id % 3);
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | (uint32_t)(level + 75 * cos(hue - channel * 2 * G_PI / 3));
    return colour;
}
