/* Logs the rows of a label file. */
#include "session/row_import.h"

#include "base/sorted.h"
#include "base/text.h"
#include "session/transaction.h"

#include <math.h>

enum {
    LEAST_TAUGHT = 12,
    TAUGHT_PER_MEDIAN = 4,
};

/* The rows of the typical class: the lower median, with 0 for a class that only the session has. */
static double median_class_size(const FmLabelState *labels, const FmImportRow *rows, size_t count)
{
    g_autoptr(GHashTable) imported = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        if (rows[i].class_name)
            g_hash_table_insert(
                imported, (void *)rows[i].class_name,
                GSIZE_TO_POINTER(
                    GPOINTER_TO_SIZE(g_hash_table_lookup(imported, rows[i].class_name)) + 1));
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < fm_labels_class_count(labels); i++) {
        const FmClass *class = fm_labels_class_at(labels, i);
        if (class->labeled > 0 && !g_hash_table_contains(imported, class->name))
            g_array_append_vals(sizes, &(double){0}, 1);
    }
    GHashTableIter classes;
    g_hash_table_iter_init(&classes, imported);
    for (void *size; g_hash_table_iter_next(&classes, NULL, &size);)
        g_array_append_vals(sizes, &(double){(double)GPOINTER_TO_SIZE(size)}, 1);
    g_array_sort(sizes, fm_compare_doubles);
    return sizes->len > 1 ? g_array_index(sizes, double, (sizes->len - 1) / 2) : 0;
}

/* The items of a large area lie side by side and are much alike, so as evidence they would outvote
 * every other answer. The model learns from a few of each area, evenly spaced and ending with the
 * last; from more if the typical class has many rows too, as in a whole map. The others are logged
 * as a stroke's are. */
static FmReason *thin_areas(const FmLabelState *labels, const FmImportRow *rows, size_t count)
{
    const double taught =
        fmax(LEAST_TAUGHT, TAUGHT_PER_MEDIAN * median_class_size(labels, rows, count));
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++)
        last = MAX(last, rows[i].area);
    g_autofree uint32_t *sizes = g_new0(uint32_t, (size_t)last + 1);
    g_autofree uint32_t *seen = g_new0(uint32_t, (size_t)last + 1);
    for (size_t i = 0; i < count; i++)
        sizes[rows[i].area]++;
    FmReason *reasons = g_new(FmReason, count);
    for (size_t i = count; i-- > 0;) {
        const uint32_t area = rows[i].area;
        const double share = taught / sizes[area], place = seen[area]++;
        const bool is_taught = !area || floor(place * share) != floor((place - 1) * share);
        reasons[i] = is_taught ? FM_REASON_IMPORT : FM_REASON_STROKE;
    }
    return reasons;
}

static bool add_row(FmTransaction *step, const FmImportRow *row, FmReason reason,
                    FmImportCounts *counts, GError **error)
{
    const int32_t label = row->class_name ? fm_transaction_class(step, row->class_name, error)
                          : row->mixed    ? FM_MIXED
                                          : FM_UNUSABLE;
    if (label == FM_NO_CLASS)
        return false;
    const int32_t before = fm_labels_answer(step->session->labels, row->item).label;
    if (label == before) {
        counts->known++;
        return true;
    }
    counts->changed += fm_label_is_final(before);
    counts->added += !fm_label_is_final(before);

    FmEvent *event = fm_transaction_add_answer(step, (FmObservation){row->item, label}, reason);
    if (row->time)
        event->time = CLAMP(row->time, -FM_LAST_TIME, FM_LAST_TIME);
    if (row->who) {
        g_autofree char *who = fm_text_clean_name(row->who, "annotator's", error);
        event->who = g_intern_string(who);
    }
    return event->who != NULL;
}

bool fm_session_import_rows(FmSession *session, const FmImportRow *rows, size_t count,
                            FmImportCounts *counts, GError **error)
{
    *counts = (FmImportCounts){0};
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    g_autofree FmReason *reasons = thin_areas(session->labels, rows, count);
    for (size_t i = 0; i < count; i++)
        if (!add_row(&step, &rows[i], reasons[i], counts, error))
            return false;
    counts->new_classes = step.new_classes;
    return fm_transaction_commit(&step, error);
}
