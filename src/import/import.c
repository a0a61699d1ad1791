#include "import/import.h"

#include "base/text.h"
#include "import/label_transfer.h"
#include "session/final_labels.h"

enum {
    FEWEST_TIES = 10,
    TIES_PER_CORRECTION = 10, /* a true table corrects more of them, often half */
    MOST_ROWS_COMPARED = 20000,
};

static const float near_tie = 0.65F; /* the lower probability over the higher, at least */

static bool drop_ignored(FmLabelFile *labels, const char *const *ignored, GError **error)
{
    g_autoptr(GHashTable) names = fm_label_file_classes_named(labels, ignored, "--ignore", error);
    GArray *rows = labels->rows;
    guint kept = 0;
    for (size_t i = 0; names && i < rows->len; i++) {
        const FmImportRow row = g_array_index(rows, FmImportRow, i);
        if (!row.class_name || !g_hash_table_contains(names, row.class_name))
            g_array_index(rows, FmImportRow, kept++) = row;
    }
    labels->counts.ignored = rows->len - kept;
    g_array_set_size(rows, kept);
    return names != NULL;
}

/* Where the model's two best classes nearly tie, only a copy of its predictions keeps agreeing with
 * it. That a table agrees with the predictions elsewhere shows nothing: they may be right. */
static bool copies_predictions(const char *session_path, const GArray *rows)
{
    g_autoptr(FmSession) session = fm_session_open(session_path, NULL, FM_OPEN_MODEL, NULL);
    g_autofree FmFinalLabel *finals = session ? fm_final_labels_of_session(session, NULL) : NULL;
    size_t compared = 0, ties = 0, corrections = 0;
    for (size_t i = 0; finals && i < rows->len && compared < MOST_ROWS_COMPARED; i++) {
        const FmImportRow *row = &g_array_index(rows, FmImportRow, i);
        const int32_t predicted = finals[row->item].class_id;
        if (!row->class_name || predicted < 0 || finals[row->item].confidence > 1 / (1 + near_tie))
            continue;
        compared++;
        float p[FM_MAX_CLASSES];
        fm_model_probabilities(fm_session_model(session), row->item, FM_EFFORT_FINAL, p);
        bool is_tie = false;
        for (int32_t id = 0; id < FM_MAX_CLASSES; id++)
            is_tie |= id != predicted && p[id] > near_tie * p[predicted];
        const FmClass *class =
            fm_labels_find_class(fm_session_label_state(session), row->class_name);
        ties += is_tie;
        corrections += is_tie && (!class || class->id != predicted);
    }
    return ties >= FEWEST_TIES && corrections * TIES_PER_CORRECTION < ties;
}

/* Some rows would be predictions if the table were an export. Refuses it if it shows a sign of one:
 * its columns or, unless a script sent it, a row against a later answer, or copied predictions. */
static bool check_unverified(const char *session_path, const char *path, const FmLabelFile *labels,
                             GError **error)
{
    const size_t rows = labels->counts.unverified;
    if (rows == 0 ||
        !(labels->has_boxes || labels->has_blank_times ||
          (!g_str_equal(path, "-") &&
           (labels->counts.unmarked > 0 || copies_predictions(session_path, labels->rows)))))
        return true;
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: this looks like an export without its origin column, so %s row%s may be "
                   "predictions; import only the rows that a person has checked or corrected, or "
                   "add --force if that is all of them",
                   g_str_equal(path, "-") ? "standard input" : path, fm_text_count(rows).text,
                   fm_text_plural(rows));
}

static bool import_labels(FmSession *session, const char *session_path, const char *path,
                          FmLabelFile *labels, const FmImportOptions *options,
                          FmImportReport *report, GError **error)
{
    if ((options->ignored && !drop_ignored(labels, options->ignored, error)) ||
        !fm_drop_outdated_rows(labels, session, options->force, error) ||
        !check_unverified(session_path, path, labels, error))
        return false;
    report->rows = labels->counts;
    return fm_session_import_rows(session, (const FmImportRow *)labels->rows->data,
                                  labels->rows->len, &report->logged, error);
}

/* One of a session's labels. What strokes filled in counts as one area per class. */
static FmImportRow row_of(const FmLabelState *state, uint32_t item, const FmClass *class)
{
    const FmEvent *event = fm_labels_event(state, fm_labels_in_force(state, item));
    return (FmImportRow){item,
                         class->name,
                         .who = event->who,
                         .time = event->time,
                         .area = event->reason == FM_REASON_STROKE ? (uint32_t) class->id + 1 : 0,
                         .class_id = -1,
                         .confidence = -1,
                         .marked_human = true};
}

/* That an item is mixed or unusable says little about the items of another cut. */
static FmReference *labels_of(const FmSession *other, const FmPool *pool, const size_t *matches,
                              size_t *unmatched)
{
    const FmLabelState *state = fm_session_label_state(other);
    const FmPool *theirs = fm_session_pool(other);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(FmImportRow));
    for (uint32_t item = 0; item < fm_pool_size(theirs); item++) {
        const FmClass *class = fm_labels_class(state, fm_labels_answer(state, item).label);
        if (class)
            g_array_append_vals(rows, (FmImportRow[]){row_of(state, item, class)}, 1);
    }
    FmReference *labels = fm_cut_labels_new(pool, theirs, matches, rows, unmatched);
    for (uint32_t item = 0; item < fm_pool_size(theirs); item++)
        for (const FmPart *part = fm_labels_answer(state, item).parts; part && part->pixels; part++)
            if (part->class_id != FM_NO_CLASS)
                fm_cut_labels_add_part(labels,
                                       row_of(state, item, fm_labels_class(state, part->class_id)),
                                       part->pixels);
    return labels;
}

static bool import_session(FmSession *session, const char *session_path, const char *path,
                           const FmImportOptions *options, FmImportReport *report,
                           const FmReporter *reporter, GError **error)
{
    g_autoptr(FmSession) other = fm_session_open(path, options->who, FM_OPEN_READ, error);
    if (!other)
        return false;
    const FmPool *pool = fm_session_pool(session), *theirs = fm_session_pool(other);
    g_autofree size_t *matches = fm_match_scenes(pool, theirs);
    if (!fm_cuts_differ(pool, theirs, matches))
        return fm_session_merge(session, path, &report->logged, error);

    fm_reporter_note(reporter, "%s is cut differently, so its labels go by overlap", path);
    size_t unmatched = 0;
    g_auto(FmLabelFile) labels = {0};
    const bool imported =
        fm_label_file_from_reference(labels_of(other, pool, matches, &unmatched), path, &labels,
                                     error) &&
        import_labels(session, session_path, path, &labels, options, report, error);
    report->logged.unmatched = unmatched;
    return imported;
}

FmSession *fm_import(const char *session_path, const char *path, const FmImportOptions *options,
                     FmImportReport *report, const FmReporter *reporter, GError **error)
{
    *report = (FmImportReport){0};
    const bool is_session = fm_is_session_file(path);
    g_autoptr(FmSession) session =
        fm_session_open(session_path, options->who, FM_OPEN_WRITE, error);
    if (!session || !fm_session_verify(session, reporter, error))
        return NULL;
    const FmLabelOptions reading = {options->fields, options->force, .reporter = reporter};
    g_auto(FmLabelFile) labels = {0};
    const bool imported =
        is_session
            ? import_session(session, session_path, path, options, report, reporter, error)
            : fm_label_file_read(fm_session_pool(session), path, &reading, &labels, error) &&
                  import_labels(session, session_path, path, &labels, options, report, error);
    return imported ? g_steal_pointer(&session) : NULL;
}
