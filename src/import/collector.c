#include "import/collector.h"

#include "base/limits.h"
#include "base/text.h"
#include "import/names.h"
#include "import/numbers.h"

enum {
    CHUNK_BYTES = 4096
};

static const char *const formula_errors[] = {"#N/A", "#NAME?", "#REF!", "#VALUE!", NULL};

/* Where an item's label came from, to name both places if another differs. */
typedef struct {
    const char *folded_class; /* one pointer a class; NULL for unusable */
    size_t number;            /* 0 until it has one */
} Claim;

/* The first row with some class_id that should be as it was exported. */
typedef struct {
    const char *class_name;
    size_t number; /* 0 until there is one */
} Witness;

struct FmCollector {
    const FmPool *pool;
    const FmLedger *ledger; /* or NULL */
    const char *file, *unit;
    FmLabels *labels;
    FmNames *names;
    Claim *claims;      /* one an item */
    Witness *witnesses; /* one a class id */
};

FmCollector *fm_collector_new(const FmPool *pool, const FmLedger *ledger, const char *file,
                              const char *unit, FmLabels *labels)
{
    *labels = (FmLabels){
        .rows = g_array_new(false, false, sizeof(FmIntakeRow)),
        .text = g_string_chunk_new(CHUNK_BYTES),
    };
    FmCollector *collector = g_new(FmCollector, 1);
    *collector = (FmCollector){
        .pool = pool,
        .ledger = ledger,
        .file = file,
        .unit = unit,
        .labels = labels,
        .names = fm_names_new(pool),
        .claims = g_new0(Claim, fm_pool_size(pool)),
        .witnesses = g_new0(Witness, FM_MAX_CLASSES),
    };
    return collector;
}

void fm_collector_free(FmCollector *collector)
{
    if (!collector)
        return;
    fm_names_free(collector->names);
    g_free(collector->claims);
    g_free(collector->witnesses);
    g_free(collector);
}

/* Empty, or space of any kind. */
static bool is_blank(const char *cell)
{
    for (; *cell; cell = g_utf8_next_char(cell))
        if (!g_unichar_isspace(g_utf8_get_char_validated(cell, -1)))
            return false;
    return true;
}

static bool origin_is(const FmEntry *entry, const char *word)
{
    const char *cell = entry->cells[FM_CELL_ORIGIN];
    g_autofree char *origin = *cell ? fm_text_clean_name(cell, "origin", NULL) : NULL;
    return origin && g_ascii_strcasecmp(origin, word) == 0;
}

/* Counts an entry that holds no answer of a person's. */
static bool passes_over(FmCollector *collector, const FmEntry *entry)
{
    if (origin_is(entry, "predicted"))
        collector->labels->predicted++;
    else if (is_blank(entry->cells[FM_CELL_CLASS]) && !origin_is(entry, "unusable"))
        collector->labels->blank++;
    else
        return false;
    return true;
}

/* *name is NULL for a blank cell. */
static bool read_name(FmCollector *collector, const char *cell, const char *what, const char **name,
                      GError **error)
{
    *name = NULL;
    if (is_blank(cell))
        return true;
    if (!g_utf8_validate(cell, -1, NULL))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the %s '%.40s' is not UTF-8 text; save the file as UTF-8", what, cell);
    g_autofree char *clean = fm_text_clean_name(cell, what, error);
    if (clean)
        *name = g_string_chunk_insert_const(collector->labels->text, clean);
    return clean != NULL;
}

/* An export gives all rows of one class_id one class. Where a predicted row differs from another,
 * or from a person's that is untouched, someone has corrected it, and passing over it would lose
 * that answer. */
static bool check_unedited(FmCollector *collector, const FmEntry *entry, GError **error)
{
    const char *cell = entry->cells[FM_CELL_CLASS];
    uint64_t id;
    if (!fm_numbers_read(entry->cells[FM_CELL_CLASS_ID], &id) || id >= FM_MAX_CLASSES)
        return true;
    Witness *first = &collector->witnesses[id];
    const char *name;
    if (g_strcmp0(cell, first->class_name) == 0 ||
        !read_name(collector, cell, "class", &name, NULL) || !name)
        return true;
    if (!first->number)
        *first = (Witness){name, entry->number};
    g_autofree char *folded = fm_text_fold(name), *expected = fm_text_fold(first->class_name);
    return g_str_equal(folded, expected) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "a predicted row was edited (its class_id is '%s' here but '%s' in %s %zu); set "
                   "the origin of each corrected row to human",
                   name, first->class_name, collector->unit, first->number);
}

static int64_t read_time(FmCollector *collector, const char *cell)
{
    if (is_blank(cell))
        return 0;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(cell, utc);
    if (!time || g_date_time_to_unix(time) < 0) {
        collector->labels->undated++;
        return 0;
    }
    /* A fraction such as .007 is parsed to a microsecond less. */
    return g_date_time_to_unix(time) * 1000 + (g_date_time_get_microsecond(time) + 500) / 1000;
}

static bool read_answer(FmCollector *collector, const FmEntry *entry, FmIntakeRow *row,
                        GError **error)
{
    if (!read_name(collector, entry->cells[FM_CELL_CLASS], "class", &row->class_name, error) ||
        !read_name(collector, entry->cells[FM_CELL_ANNOTATOR], "annotator", &row->who, error))
        return false;
    if (row->class_name && g_strv_contains(formula_errors, row->class_name))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the class %s is a formula's error; mend or clear the cell",
                       row->class_name);
    if (row->class_name && origin_is(entry, "unusable"))
        return fm_fail(error, FM_ERROR_INPUT,
                       "it is marked unusable, yet has the class '%s'; clear one of the two",
                       row->class_name);
    row->time = read_time(collector, entry->cells[FM_CELL_TIME]);
    return true;
}

/* Whether a row is the session's own answer, down to its time and class_id. */
static bool is_untouched(const FmLedger *ledger, const FmEntry *entry, const FmIntakeRow *row)
{
    uint64_t id;
    if (!ledger || !row->class_name || !fm_numbers_read(entry->cells[FM_CELL_CLASS_ID], &id))
        return false;
    const FmAnswer held = fm_ledger_answer(ledger, row->item);
    if (row->time != held.time || id != (uint64_t)held.label)
        return false;
    const FmClass *class = fm_ledger_find_class(ledger, row->class_name);
    return class && class->id == held.label;
}

static bool refuse_conflict(const FmCollector *collector, const FmIntakeRow *row, GError **error)
{
    const Claim *claim = &collector->claims[row->item];
    g_autoptr(GString) name = g_string_new(NULL);
    fm_pool_append_name(collector->pool, row->item, name);
    return fm_fail(error, FM_ERROR_INPUT, "%s is '%s' here but '%s' in %s %zu; keep one of the two",
                   name->str, row->class_name ? row->class_name : "unusable",
                   claim->folded_class ? claim->folded_class : "unusable", collector->unit,
                   claim->number);
}

static bool add_rows(FmCollector *collector, const FmEntry *entry, const uint32_t *ids,
                     size_t count, GError **error)
{
    FmIntakeRow row;
    if (!read_answer(collector, entry, &row, error))
        return false;
    Claim claim = {.number = entry->number};
    if (row.class_name) {
        g_autofree char *folded = fm_text_fold(row.class_name);
        claim.folded_class = g_string_chunk_insert_const(collector->labels->text, folded);
    }
    for (size_t i = 0; i < count; i++) {
        row.item = ids[i];
        if (is_untouched(collector->ledger, entry, &row) &&
            !check_unedited(collector, entry, error))
            return false;
        Claim *earlier = &collector->claims[row.item];
        if (!earlier->number) {
            *earlier = claim;
            g_array_append_val(collector->labels->rows, row);
        } else if (earlier->folded_class != claim.folded_class) {
            return refuse_conflict(collector, &row, error);
        }
    }
    return true;
}

static bool read_id(const FmPool *pool, const char *cell, uint32_t *id, GError **error)
{
    g_autofree char *digits = fm_text_clean_name(cell, "id", NULL);
    uint64_t value;
    if (!digits || !fm_numbers_read(digits, &value))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the id '%.40s' is not a whole number from 0; a column of file names must "
                       "be headed item",
                       cell);
    if (value >= fm_pool_size(pool))
        return fm_fail(error, FM_ERROR_INPUT, "there is no id %s; the ids are 0 to %zu", digits,
                       fm_pool_size(pool) - 1);
    *id = (uint32_t)value;
    return true;
}

static bool read_item(FmCollector *collector, const FmEntry *entry, uint32_t *id, GError **error)
{
    const char *number = entry->cells[FM_CELL_ID];
    const char *name = entry->cells[FM_CELL_ITEM];
    *id = FM_NO_ITEM;
    if (!is_blank(number) && !read_id(collector->pool, number, id, error))
        return false;
    if (is_blank(name))
        return *id != FM_NO_ITEM ||
               fm_fail(error, FM_ERROR_INPUT, "there is a class but no id or item; add one");

    const uint32_t numbered = *id;
    if (!fm_names_find(collector->names, name, numbered, id, error))
        return false;
    if (numbered != FM_NO_ITEM && numbered != *id)
        return fm_fail(error, FM_ERROR_INPUT,
                       "'%.300s' has the id %u here, not %u; if the file is from another session, "
                       "remove its id column",
                       name, *id, numbered);
    return true;
}

static bool name_place(const FmCollector *collector, const FmEntry *entry, GError **error)
{
    g_prefix_error(error, "%s, %s %zu: ", collector->file, collector->unit, entry->number);
    return false;
}

bool fm_collector_add(FmCollector *collector, const FmEntry *entry, GError **error)
{
    if (passes_over(collector, entry))
        return check_unedited(collector, entry, error) || name_place(collector, entry, error);
    uint32_t id;
    return (read_item(collector, entry, &id, error) && add_rows(collector, entry, &id, 1, error)) ||
           name_place(collector, entry, error);
}

bool fm_collector_add_to(FmCollector *collector, const FmEntry *entry, const uint32_t *ids,
                         size_t count, GError **error)
{
    if (passes_over(collector, entry))
        return true;
    collector->labels->outside += count == 0;
    return add_rows(collector, entry, ids, count, error) || name_place(collector, entry, error);
}
