/* Tells what is new in a label file from what an export of the session put there.
 *
 * One rule keeps an old export from taking anything back, whichever columns it has lost: a row that
 * repeats an answer which its item once had is no news. The other columns only add evidence: a time
 * can show that the row is newer, and a class_id that a prediction was edited. */
#include "import/label_file.h"

#include "base/limits.h"
#include "session/labels/answer_history.h"

/* What a file shows about one class_id. */
typedef struct {
    bool logged;         /* a person's row has it for an item that had it in this session */
    bool named;          /* a row has it with a name that it had in this session */
    const char *witness; /* its name in the first row that was exported as a person's */
} ClassEvidence;

typedef struct {
    FmLabelFile *labels;
    const FmLabelState *state;
    FmHistory *history;
    FmRowCounts *counts;
    bool has_annotators, has_confidences;
    bool repeats_log;   /* some row repeats an answer */
    bool may_be_export; /* it does that or has boxes, has every item, and has no origins */
} File;

typedef enum {
    ROW_NEW,
    ROW_KNOWN,
    ROW_OUTDATED,
} RowAge;

static FmImportRow *row_at(const GArray *rows, size_t index)
{
    return &g_array_index(rows, FmImportRow, index);
}

static void inspect(File *file)
{
    const FmLabelFile *labels = file->labels;
    for (size_t i = 0; i < labels->rows->len; i++) {
        const FmImportRow *row = row_at(labels->rows, i);
        file->has_annotators |= row->who != NULL;
        file->has_confidences |= row->confidence >= 0;
        file->repeats_log = file->repeats_log || fm_history_match(file->history, row).same_class;
    }
    file->may_be_export =
        labels->lacks_origins && (file->repeats_log || labels->has_boxes) &&
        fm_history_had_size(file->history,
                            labels->rows->len + file->counts->blank + file->counts->ignored);
}

/* Whether a row has what an export gives a person's answer: an annotator, and confidence 1. */
static bool is_signed(const File *file, const FmImportRow *row)
{
    return (row->who || !file->has_annotators) && (row->confidence >= 1 || !file->has_confidences);
}

/* Anyone's file may have one of these signs; it takes two to show an export's prediction. */
static bool is_unmarked_prediction(const File *file, const FmImportRow *row)
{
    if (row->marked_human || !row->class_name || row->who)
        return false;
    const bool has_id = row->class_id >= 0;
    if (!file->labels->lacks_origins) /* only this row's is blank or misspelled */
        return has_id && row->confidence >= 0 && (row->confidence < 1 || file->has_annotators);
    if (row->confidence >= 0 && row->confidence < 1)
        return has_id || file->repeats_log;
    if (file->has_annotators)
        return has_id || file->may_be_export;
    return !file->has_confidences && has_id && file->may_be_export &&
           !fm_history_match(file->history, row).same_class;
}

/* An export gives a mixed item a class too: the prediction, or on a map that of each part. Only a
 * table's origin says that the item is mixed. */
static bool is_unmarked_mixed(const File *file, const FmImportRow *row)
{
    const FmMatch match = fm_history_match(file->history, row);
    if (!row->class_name || match.newer || (row->marked_human && !row->area))
        return false;
    const bool is_exported =
        row->time ||
        (!match.same_class && row->who &&
         (row->confidence >= 0 ? row->confidence < 1 : row->class_id >= 0 || file->may_be_export));
    return (match.same_part && !match.same_class) || (match.was_mixed && is_exported);
}

static void separate_predictions(const File *file)
{
    GArray *rows = file->labels->rows;
    guint kept = 0;
    for (size_t i = 0; i < rows->len; i++) {
        FmImportRow row = *row_at(rows, i);
        row.mixed |= is_unmarked_mixed(file, &row);
        const bool is_prediction = !row.mixed && is_unmarked_prediction(file, &row);
        if (is_prediction || (row.mixed && row.class_name && !row.area))
            g_array_append_vals(file->labels->predictions, &row, 1);
        row.class_name = row.mixed ? NULL : row.class_name;
        if (!is_prediction)
            *row_at(rows, kept++) = row;
    }
    file->counts->unmarked = rows->len - kept;
    g_array_set_size(rows, kept);
}

/* Returns whether any row was exported as a person's. */
static bool gather_evidence(const File *file, const GArray *rows, ClassEvidence *classes)
{
    bool found = false;
    for (size_t i = 0; i < rows->len; i++) {
        const FmImportRow *row = row_at(rows, i);
        if (row->class_id < 0 || !row->class_name)
            continue;
        ClassEvidence *class = &classes[row->class_id];
        class->named |= fm_history_had_name(file->history, row->class_id, row->class_name);
        if (rows != file->labels->rows || !is_signed(file, row))
            continue;
        found = true;
        class->logged = class->logged || fm_history_match(file->history, row).same_class_id;
        class->witness = class->witness ? class->witness : row->class_name;
    }
    return found;
}

/* False if the row's item is unknown, or has another class in the file. `places` has each item's
 * row, counted from 1. */
static bool add_edit(GArray *rows, GHashTable *places, FmImportRow row)
{
    void *item = GUINT_TO_POINTER(row.item);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, item));
    if (place && !row_at(rows, place - 1)->mixed)
        return g_strcmp0(row_at(rows, place - 1)->class_name, row.class_name) == 0;
    place = place ? place : g_array_set_size(rows, rows->len + 1)->len;
    g_hash_table_insert(places, item, GUINT_TO_POINTER(place));
    row.mixed = false;
    *row_at(rows, place - 1) = row;
    return row.item != FM_NO_ITEM;
}

/* A prediction was edited if its class is not its class_id's. Another session numbers its classes
 * differently, so that holds only for an id that the file shows to be this session's, or for a few
 * predictions that were saved alone. Otherwise all rows of an id must agree. The first `marked` had
 * an origin. */
static bool take_edited_predictions(const File *file, size_t items, size_t marked, GError **error)
{
    FmLabelFile *labels = file->labels;
    ClassEvidence classes[FM_MAX_CLASSES] = {0};
    const bool alone =
        !gather_evidence(file, labels->rows, classes) && labels->predictions->len < items / 2;
    gather_evidence(file, labels->predictions, classes);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; labels->predictions->len && i < labels->rows->len; i++)
        g_hash_table_insert(places, GUINT_TO_POINTER(row_at(labels->rows, i)->item),
                            GSIZE_TO_POINTER(i + 1));
    for (size_t i = 0; i < labels->predictions->len; i++) {
        const FmImportRow *row = row_at(labels->predictions, i);
        file->counts->unchecked += row->class_id < 0;
        if (row->class_id < 0 || !row->class_name)
            continue;
        const ClassEvidence *class = &classes[row->class_id];
        const bool ours = alone || (class->logged && class->named);
        if (!ours && class->witness
                ? g_ascii_strcasecmp(class->witness, row->class_name) == 0
                : fm_history_had_name(file->history, row->class_id, row->class_name))
            continue;
        if (!ours || !add_edit(labels->rows, places, *row))
            return fm_fail(error, FM_ERROR_INPUT,
                           "%s %zu: a predicted row seems edited, as '%s' is not the class of its "
                           "class_id, but %s; set the origin of each corrected row to human",
                           labels->place, row->number, row->class_name,
                           ours ? "its item is unknown, or has another class in another row"
                                : "the file may be from another session");
        file->counts->edited++;
        size_t *passed_over = i < marked ? &file->counts->predicted : &file->counts->unmarked;
        *passed_over -= *passed_over > 0 && !row->mixed;
    }
    return true;
}

static RowAge age_of(const File *file, const FmImportRow *row, FmMatch match)
{
    const FmAnswer held = fm_labels_answer(file->state, row->item);
    const FmClass *class =
        row->class_name ? fm_labels_find_class(file->state, row->class_name) : NULL;
    if (row->class_name ? class && class->id == held.label
                        : held.label == (row->mixed ? FM_MIXED : FM_UNUSABLE))
        return ROW_KNOWN;
    if (match.newer || match.edited_back)
        return ROW_NEW;
    const bool older =
        row->time && row->time < held.time && !match.author && fm_label_is_final(held.label);
    return match.same_class || older ? ROW_OUTDATED : ROW_NEW;
}

/* In a whole export with nothing but items and classes, a row may be a prediction. So it replaces
 * no answer that may have come later; and if other rows prove the file old, it labels nothing. */
static bool may_be_prediction(const File *file, const FmImportRow *row, FmMatch match)
{
    return file->may_be_export && !file->has_annotators && !file->has_confidences &&
           row->class_id < 0 && !row->time && !match.in_first_step;
}

/* Whether to log a new row. */
static bool admit(const File *file, const FmImportRow *row, FmMatch match)
{
    FmRowCounts *counts = file->counts;
    const bool is_old_file = counts->outdated > 0;
    const bool doubtful = may_be_prediction(file, row, match);
    const int32_t id =
        row->class_name ? fm_history_find_class(file->history, row->class_name) : FM_NO_CLASS;
    if (doubtful && (is_old_file || fm_labels_is_struck(file->state, row->item, id) ||
                     fm_label_is_final(fm_labels_answer(file->state, row->item).label))) {
        counts->unmarked++;
        return false;
    }
    counts->unverified += doubtful;
    const bool was_removed = id != FM_NO_CLASS && !fm_labels_class(file->state, id);
    counts->outdated += was_removed && is_old_file; /* it would bring that class back */
    return !(was_removed && is_old_file);
}

static void give_present_name(const File *file, FmImportRow *row)
{
    if (!row->class_name || fm_labels_find_class(file->state, row->class_name))
        return;
    const FmClass *heir =
        fm_labels_class(file->state, fm_history_find_class(file->history, row->class_name));
    file->counts->renamed += heir != NULL;
    row->class_name = heir ? heir->name : row->class_name;
}

/* Gives a class that the session lacks, such as 7.0 or 3, the name of its class of that number: 7
 * or 03. */
static void respell_number(const File *file, const char **name)
{
    uint64_t number, other;
    if (!*name || !fm_parse_whole_number(*name, &number) ||
        fm_labels_find_class(file->state, *name))
        return;
    const FmClass *class =
        fm_labels_class(file->state, fm_history_find_class(file->history, *name));
    if (class && fm_parse_whole_number(class->name, &other) && other == number)
        *name = class->name;
}

bool fm_drop_outdated_rows(FmLabelFile *labels, const FmSession *session, bool force,
                           GError **error)
{
    FmRowCounts *counts = &labels->counts;
    const FmLabelState *state = fm_session_label_state(session);
    g_autoptr(FmHistory) history = fm_history_new(state);
    File file = {.labels = labels, .state = state, .history = history, .counts = counts};
    inspect(&file);
    const size_t marked = labels->predictions->len;
    if (!force)
        separate_predictions(&file);
    if (!take_edited_predictions(&file, fm_pool_size(fm_session_pool(session)), marked, error))
        return false;

    GArray *rows = labels->rows;
    g_autofree RowAge *ages = g_new(RowAge, rows->len);
    for (size_t i = 0; i < rows->len; i++) {
        respell_number(&file, &row_at(rows, i)->class_name);
        ages[i] = age_of(&file, row_at(rows, i), fm_history_match(history, row_at(rows, i)));
        counts->outdated += ages[i] == ROW_OUTDATED && !force;
    }
    guint kept = 0;
    for (size_t i = 0; i < rows->len; i++) {
        FmImportRow row = *row_at(rows, i);
        const FmMatch match = fm_history_match(history, &row);
        if (!force && ages[i] != ROW_KNOWN && (ages[i] != ROW_NEW || !admit(&file, &row, match)))
            continue;
        if (force || ages[i] == ROW_NEW)
            give_present_name(&file, &row);
        /* An edited or forced row is a new answer, by whoever imports it. */
        if (ages[i] == ROW_OUTDATED || (match.author && g_strcmp0(match.author, row.who) == 0))
            row = (FmImportRow){.item = row.item,
                                .class_name = row.class_name,
                                .mixed = row.mixed,
                                .area = row.area};
        *row_at(rows, kept++) = row;
    }
    g_array_set_size(rows, kept);
    return true;
}
