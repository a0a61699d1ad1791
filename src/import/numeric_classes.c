#include "import/numeric_classes.h"

enum {
    MOST_DIGITS = 18
};

bool fm_numbers_read(const char *text, uint64_t *value)
{
    const size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits;
    if (*rest == '.' && rest[1] == '0' && !rest[2 + (rest[2] == '0')])
        rest = "";
    *value = g_ascii_strtoull(text, NULL, 10);
    return digits > 0 && digits <= MOST_DIGITS && !*rest;
}

static const char *spelling_in(const FmLabelState *state, const char *name)
{
    uint64_t number, other;
    if (!fm_numbers_read(name, &number) || fm_labels_find_class(state, name))
        return name;
    const char *found = NULL;
    for (size_t i = 0; i < fm_labels_class_count(state); i++) {
        const char *candidate = fm_labels_class_at(state, i)->name;
        if (!fm_numbers_read(candidate, &other) || other != number)
            continue;
        if (found)
            return name;
        found = candidate;
    }
    return found ? found : name;
}

void fm_numbers_restore_classes(FmLabelFile *labels, const FmLabelState *state)
{
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < labels->rows->len; i++) {
        const char **name = &g_array_index(labels->rows, FmImportRow, i).class_name;
        if (!*name)
            continue;
        if (!g_hash_table_contains(spellings, *name))
            g_hash_table_insert(spellings, (void *)*name, (void *)spelling_in(state, *name));
        *name = g_hash_table_lookup(spellings, *name);
    }
}
