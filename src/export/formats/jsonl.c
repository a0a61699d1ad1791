/* JSON Lines: one object per item, with the columns of CSV as its keys. */
#include "export/format_table.h"
#include "export/item_row.h"

static void make_row(const FmExportJob *job, G_GNUC_UNUSED size_t index, FmItemRow *row,
                     GString *out)
{
    fm_cells_append_json(row->cells, fm_item_columns(job), out);
    g_string_append_c(out, '\n');
}

bool fm_jsonl_write(const FmExportJob *job, GError **error)
{
    return fm_rows_write(job, make_row, error);
}
