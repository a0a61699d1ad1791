/* CSV: the default export, and the manifest and class list of one that is a folder. */
#include "base/limits.h"
#include "base/text.h"
#include "export/formats.h"
#include "export/rows.h"

static void make_row(G_GNUC_UNUSED const void *data, const FmJob *job, size_t index,
                     FmRecord *record, GString *out)
{
    fm_record_append_csv(record, out);
    if (job->append_file) {
        g_autoptr(GString) file = g_string_new(record->cells[FM_COLUMN_SPLIT]);
        if (file->len > 0)
            g_string_append_c(file, '/');
        job->append_file(job, job->ids[index], file);
        g_string_append_c(out, ',');
        fm_text_append_cell(out, file->str);
    }
    g_string_append_c(out, '\n');
}

bool fm_csv_write(const FmJob *job, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (FmColumn column = 0; column < fm_column_count(job); column++)
        g_string_append_printf(header, "%s%s", column ? "," : "", fm_column_name(column));
    g_string_append(header, job->append_file ? ",file\n" : "\n");
    return fm_sink_print(job->text, header->str, error) &&
           fm_rows_write(job, make_row, NULL, error);
}

bool fm_csv_write_classes(const FmJob *job, GError **error)
{
    size_t human[FM_MAX_CLASSES] = {0};
    size_t predicted[FM_MAX_CLASSES] = {0};
    for (size_t i = 0; i < job->count; i++) {
        const FmVerdict *verdict = &job->verdicts[job->ids[i]];
        if (verdict->class_id != FM_NO_CLASS)
            (verdict->origin == FM_ORIGIN_HUMAN ? human : predicted)[verdict->class_id]++;
    }

    g_autoptr(GString) text = g_string_new("class_id,class,colour,human,predicted\n");
    for (size_t i = 0; i < fm_ledger_class_count(job->ledger); i++) {
        const FmClass *class = fm_ledger_class_at(job->ledger, i);
        g_string_append_printf(text, "%d,", class->id);
        fm_text_append_cell(text, class->name);
        g_string_append_printf(text, ",#%06x,%zu,%zu\n", fm_class_colour(class->id),
                               human[class->id], predicted[class->id]);
    }
    return fm_sink_print(job->text, text->str, error);
}
