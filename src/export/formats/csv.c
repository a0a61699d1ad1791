/* CSV: the default export, and the manifest and class list of one that is a folder. */
#include "base/limits.h"
#include "base/text.h"
#include "export/item_filter.h"
#include "export/item_row.h"

static void make_row(const FmExportJob *job, size_t index, FmItemRow *row, GString *out)
{
    fm_cells_append_csv(row->cells, fm_item_columns(job), out);
    if (job->append_file) {
        g_autoptr(GString) file = g_string_new(row->cells[FM_COLUMN_SPLIT]);
        if (file->len > 0)
            g_string_append_c(file, '/');
        job->append_file(job, job->ids[index], file);
        g_string_append_c(out, ',');
        fm_text_append_cell(out, file->str);
    }
    g_string_append_c(out, '\n');
}

bool fm_csv_write(const FmExportJob *job, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (FmExportColumn column = 0; column < FM_COLUMNS; column++)
        if (fm_item_columns(job) >> column & 1)
            g_string_append_printf(header, "%s%s", column ? "," : "",
                                   fm_export_column_name(column));
    g_string_append(header, job->append_file ? ",file\n" : "\n");
    return fm_stream_print(job->text, header->str, error) && fm_rows_write(job, make_row, error);
}

bool fm_csv_write_classes(const FmExportJob *job, GError **error)
{
    size_t human[FM_MAX_CLASSES] = {0};
    size_t predicted[FM_MAX_CLASSES] = {0};
    fm_item_filter_count(job, human, predicted);

    g_autoptr(GString) text = g_string_new("class_id,class,colour,human,predicted,answers\n");
    for (size_t i = 0; i < fm_labels_class_count(job->labels); i++) {
        const FmClass *class = fm_labels_class_at(job->labels, i);
        g_string_append_printf(text, "%d,", class->id);
        fm_text_append_cell(text, class->name);
        g_string_append_printf(text, ",#%06x,%zu,%zu,%zu\n", class->colour, human[class->id],
                               predicted[class->id], class->labeled);
    }
    return fm_stream_print(job->text, text->str, error);
}
