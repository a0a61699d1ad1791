/* JSON Lines: an object an item, with the columns of CSV as its keys. */
#include "export/formats.h"
#include "export/rows.h"

static void make_row(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED const FmJob *job,
                     G_GNUC_UNUSED size_t index, FmRecord *record, GString *out)
{
    fm_record_append_json(record, out);
    g_string_append_c(out, '\n');
}

bool fm_jsonl_write(const FmJob *job, GError **error)
{
    return fm_rows_write(job, make_row, NULL, error);
}
