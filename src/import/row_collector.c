#include "import/row_collector.h"

#include "base/limits.h"
#include "base/text.h"
#include "pool/item_names.h"

enum {
    CHUNK_BYTES = 4096
};

static const char *const formula_errors[] = {"#N/A", "#NAME?", "#REF!", "#VALUE!", NULL};

/* Where an item's label came from, to name both places if another differs. */
typedef struct {
    const char *folded_class; /* one pointer per class; NULL for unusable */
    size_t number;            /* 0 until it has one */
} FirstMention;

struct FmRowCollector {
    const FmPool *pool;
    const char *unit;
    FmLabelFile *labels;
    FmItemNames *names;
    FirstMention *mentions; /* one per item */
};

FmRowCollector *fm_collector_new(const FmPool *pool, const char *file, const char *unit,
                                 FmLabelFile *labels)
{
    *labels = (FmLabelFile){
        .rows = g_array_new(false, false, sizeof(FmImportRow)),
        .predictions = g_array_new(false, false, sizeof(FmImportRow)),
        .lacks_origins = true,
        .text = g_string_chunk_new(CHUNK_BYTES),
    };
    g_autofree char *place = g_strdup_printf("%s, %s", file, unit);
    labels->place = g_string_chunk_insert(labels->text, place);
    FmRowCollector *collector = g_new(FmRowCollector, 1);
    *collector = (FmRowCollector){
        .pool = pool,
        .unit = unit,
        .labels = labels,
        .names = fm_item_names_new(pool),
        .mentions = g_new0(FirstMention, fm_pool_size(pool)),
    };
    return collector;
}

void fm_collector_free(FmRowCollector *collector)
{
    if (!collector)
        return;
    fm_item_names_free(collector->names);
    g_free(collector->mentions);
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

/* Also "prediction", or "predicted" with a stray character. */
static bool is_predicted(const FmEntry *entry)
{
    const char *cell = entry->cells[FM_CELL_ORIGIN];
    return *cell && strcasestr(cell, "predict");
}

/* Counts an entry that has no class. */
static bool passes_over(FmRowCollector *collector, const FmEntry *entry)
{
    const bool blank = is_blank(entry->cells[FM_CELL_CLASS]) && !origin_is(entry, "unusable") &&
                       !origin_is(entry, "mixed");
    collector->labels->counts.blank += blank;
    collector->labels->lacks_origins &= is_blank(entry->cells[FM_CELL_ORIGIN]);
    return blank;
}

/* *name is NULL for a blank cell. */
static bool read_name(FmRowCollector *collector, const char *cell, const char *what,
                      const char **name, GError **error)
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

static int64_t read_time(FmRowCollector *collector, const char *cell)
{
    if (is_blank(cell))
        return 0;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *iso = g_strdelimit(g_strdup(cell), "/", '-'); /* OGR writes 2020/02/03 */
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, utc);
    if (!time || g_date_time_to_unix(time) < 0) {
        collector->labels->counts.undated++;
        return 0;
    }
    /* A fraction such as .007 is parsed to a microsecond less. */
    return g_date_time_to_unix(time) * 1000 + (g_date_time_get_microsecond(time) + 500) / 1000;
}

/* From 0 to 1, with a decimal point or comma; else -1. */
static float read_confidence(const char *cell)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE], *end;
    g_strlcpy(number, cell, sizeof number);
    const double value = g_ascii_strtod(g_strdelimit(number, ",", '.'), &end);
    return end > number && !*end && value >= 0 && value <= 1 ? (float)value : -1;
}

static bool read_answer(FmRowCollector *collector, const FmEntry *entry, FmImportRow *row,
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
    uint64_t id;
    const bool has_id =
        fm_parse_whole_number(entry->cells[FM_CELL_CLASS_ID], &id) && id < FM_MAX_CLASSES;
    row->class_id = has_id ? (int32_t)id : -1;
    row->confidence = read_confidence(entry->cells[FM_CELL_CONFIDENCE]);
    row->marked_human = origin_is(entry, "human");
    row->mixed = origin_is(entry, "mixed");
    row->number = entry->number;
    return true;
}

static bool refuse_conflict(const FmRowCollector *collector, const FmImportRow *row, GError **error)
{
    const FirstMention *mention = &collector->mentions[row->item];
    g_autoptr(GString) name = g_string_new(NULL);
    fm_pool_append_name(collector->pool, row->item, name);
    return fm_fail(error, FM_ERROR_INPUT, "%s is '%s' here but '%s' in %s %zu; keep one of the two",
                   name->str,
                   row->class_name ? row->class_name
                   : row->mixed    ? "mixed"
                                   : "unusable",
                   mention->folded_class ? mention->folded_class : "unusable", collector->unit,
                   mention->number);
}

static bool add_rows(FmRowCollector *collector, const FmEntry *entry, const uint32_t *ids,
                     size_t count, GError **error)
{
    FmImportRow row;
    if (!read_answer(collector, entry, &row, error))
        return false;
    row.marked_human |= count > 1; /* an export has one feature per item */
    /* The class that an export gives a mixed item is a prediction too, and may have been edited. */
    const bool predicted = is_predicted(entry);
    for (size_t i = 0; (predicted || (row.mixed && row.class_id >= 0)) && i < count; i++) {
        row.item = ids[i];
        g_array_append_val(collector->labels->predictions, row);
    }
    collector->labels->counts.predicted += predicted;
    if (predicted)
        return true;
    if (row.mixed)
        row.class_name = NULL;
    FirstMention mention = {row.mixed ? "mixed" : NULL, entry->number};
    if (row.class_name) {
        g_autofree char *folded = fm_text_fold(row.class_name);
        mention.folded_class = g_string_chunk_insert_const(collector->labels->text, folded);
    }
    for (size_t i = 0; i < count; i++) {
        row.item = ids[i];
        FirstMention *earlier = &collector->mentions[row.item];
        if (!earlier->number) {
            *earlier = mention;
            g_array_append_val(collector->labels->rows, row);
        } else if (earlier->folded_class != mention.folded_class) {
            return refuse_conflict(collector, &row, error);
        }
    }
    return true;
}

static bool read_id(const FmPool *pool, const char *cell, uint32_t *id, GError **error)
{
    g_autofree char *digits = fm_text_clean_name(cell, "id", NULL);
    uint64_t value;
    if (!digits || !fm_parse_whole_number(digits, &value))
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

static bool read_item(FmRowCollector *collector, const FmEntry *entry, uint32_t *id, GError **error)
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
    if (!fm_item_names_find(collector->names, name, numbered, id, error))
        return false;
    if (numbered != FM_NO_ITEM && numbered != *id)
        return fm_fail(error, FM_ERROR_INPUT,
                       "'%.300s' has the id %u here, not %u; if the file is from another session, "
                       "remove its id column",
                       name, *id, numbered);
    return true;
}

static bool name_place(const FmRowCollector *collector, const FmEntry *entry, GError **error)
{
    g_prefix_error(error, "%s %zu: ", collector->labels->place, entry->number);
    return false;
}

bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, GError **error)
{
    if (passes_over(collector, entry))
        return true;
    /* A prediction for an unknown item does no harm unless it was edited. */
    const bool predicted = is_predicted(entry);
    uint32_t id;
    if (!read_item(collector, entry, &id, predicted ? NULL : error)) {
        if (!predicted)
            return name_place(collector, entry, error);
        id = FM_NO_ITEM;
    }
    return add_rows(collector, entry, &id, 1, error) || name_place(collector, entry, error);
}

bool fm_collector_add_to(FmRowCollector *collector, const FmEntry *entry, const uint32_t *ids,
                         size_t count, GError **error)
{
    if (passes_over(collector, entry))
        return true;
    collector->labels->counts.outside += count == 0;
    collector->labels->lacks_origins &= count == 1;
    return add_rows(collector, entry, ids, count, error) || name_place(collector, entry, error);
}
