#include "import/dates.h"

#include "base/text.h"

static bool contradicts(const FmIntakeRow *row, FmAnswer held, const FmLedger *ledger)
{
    if (held.label == FM_UNUSABLE)
        return row->class_name != NULL;
    if (held.label < 0)
        return false;
    const FmClass *named = row->class_name ? fm_ledger_find_class(ledger, row->class_name) : NULL;
    return !named || named->id != held.label;
}

/* Whether the row gives the answer's class by the name that it had before a rename or a merge. */
static bool is_renamed(const FmIntakeRow *row, FmAnswer held, GHashTable *past_names)
{
    g_autofree char *folded = row->class_name ? fm_text_fold(row->class_name) : NULL;
    const FmClass *class = folded ? g_hash_table_lookup(past_names, folded) : NULL;
    return class && class->id == held.label;
}

size_t fm_dates_reconcile(FmLabels *labels, const FmLedger *ledger)
{
    const size_t count = labels->rows->len;
    g_autoptr(GHashTable) past_names = fm_ledger_past_names(ledger);
    guint kept = 0;
    for (size_t i = 0; i < count; i++) {
        FmIntakeRow row = g_array_index(labels->rows, FmIntakeRow, i);
        const FmAnswer held = fm_ledger_answer(ledger, row.item);
        if (row.time && row.time <= held.time && contradicts(&row, held, ledger)) {
            if (row.time < held.time || is_renamed(&row, held, past_names))
                continue;
            if (g_strcmp0(row.who, held.who) == 0)
                row = (FmIntakeRow){.item = row.item, .class_name = row.class_name};
        }
        g_array_index(labels->rows, FmIntakeRow, kept++) = row;
    }
    g_array_set_size(labels->rows, kept);
    return count - kept;
}
