#include "import/dates.h"

static bool contradicts(const FmIntakeRow *row, FmAnswer held, const FmLedger *ledger)
{
    if (held.label == FM_UNUSABLE)
        return row->class_name != NULL;
    if (held.label < 0)
        return false;
    const FmClass *named = row->class_name ? fm_ledger_find_class(ledger, row->class_name) : NULL;
    return !named || named->id != held.label;
}

size_t fm_dates_reconcile(FmLabels *labels, const FmLedger *ledger)
{
    const size_t count = labels->rows->len;
    guint kept = 0;
    for (size_t i = 0; i < count; i++) {
        FmIntakeRow row = g_array_index(labels->rows, FmIntakeRow, i);
        const FmAnswer held = fm_ledger_answer(ledger, row.item);
        if (row.time && row.time <= held.time && contradicts(&row, held, ledger)) {
            if (row.time < held.time)
                continue;
            if (g_strcmp0(row.who, held.who) == 0)
                row = (FmIntakeRow){.item = row.item, .class_name = row.class_name};
        }
        g_array_index(labels->rows, FmIntakeRow, kept++) = row;
    }
    g_array_set_size(labels->rows, kept);
    return count - kept;
}
