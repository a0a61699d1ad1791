/* JSON Lines: one object per item, with the columns of CSV as its keys. */
#include "export/format_table.h"
#include "export/item_row.h"

static void make_row(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED const FmExportJob *job,
                     G_GNUC_UNUSED size_t index, FmItemRow *row, GString *out)
{
    fm_item_row_append_json(row, out);
    g_string_append_c(out, '\n');
}

bool fm_jsonl_write(const FmExportJob *job, GError **error)
{
    return fm_rows_write(job, make_row, NULL, error);
}
