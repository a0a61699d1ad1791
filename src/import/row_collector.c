#include "import/row_collector.h"

#include "base/limits.h"
#include "base/text.h"
#include "import/row_places.h"
#include "pool/item_geometry.h"

enum {
    CHUNK_BYTES = 4096
};

/* Where an item's label came from, to name both places if another differs. */
typedef struct {
    const char *folded_class; /* one pointer per class; NULL for unusable */
    size_t number;            /* 0 until it has one */
} FirstMention;

struct FmRowCollector {
    const FmPool *pool;
    const char *file, *unit;
    const FmLabelOptions *options;
    FmLabelFile *labels;
    FmItemNames *names;
    FirstMention *mentions; /* one per item */
    FmShapes *shapes;       /* the same as labels->reference */
    GArray *numbered;       /* of FmNumberedRow */
    FmHeadings columns;     /* of the last entry */
};

FmRowCollector *fm_collector_new(const FmPool *pool, const char *file, const char *unit,
                                 const FmLabelOptions *options, FmLabelFile *labels)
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
        .file = file,
        .unit = unit,
        .options = options,
        .labels = labels,
        .names = fm_item_names_new(pool),
        .mentions = g_new0(FirstMention, fm_pool_size(pool)),
        .numbered = g_array_new(false, false, sizeof(FmNumberedRow)),
    };
    return collector;
}

void fm_collector_free(FmRowCollector *collector)
{
    if (!collector)
        return;
    fm_item_names_free(collector->names);
    g_free(collector->mentions);
    g_array_unref(collector->numbered);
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
    collector->columns = *entry->columns;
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

/* #DIV/0!, #NAME?, #N/A and the like, in the languages of the common spreadsheets. */
static bool is_formula_error(const char *cell)
{
    return (*cell == '#' || g_str_has_prefix(cell, "Err:")) &&
           g_regex_match_simple("^(#\\S+[!?]|#N/?[A-Z]|Err:\\d{3})$", cell, 0, 0);
}

static bool read_answer(FmRowCollector *collector, const FmEntry *entry, FmSite *answer,
                        GError **error)
{
    *answer = (FmSite){.predicted = is_predicted(entry), .support = UINT32_MAX};
    FmImportRow *row = &answer->row;
    if (!read_name(collector, entry->cells[FM_CELL_CLASS], "class", &row->class_name, error) ||
        !read_name(collector, entry->cells[FM_CELL_ANNOTATOR], "annotator", &row->who, error))
        return false;
    if (row->class_name && is_formula_error(row->class_name))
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
    const double confidence = fm_parse_real(entry->cells[FM_CELL_CONFIDENCE]);
    row->confidence = confidence >= 0 && confidence <= 1 ? (float)confidence : -1;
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

static bool add_row(FmRowCollector *collector, const FmSite *answer, uint32_t item, GError **error)
{
    FmImportRow row = answer->row;
    row.item = item;
    /* The class that an export gives a mixed item is a prediction too, and may have been edited. */
    if (answer->predicted || (row.mixed && row.class_id >= 0))
        g_array_append_val(collector->labels->predictions, row);
    collector->labels->counts.predicted += answer->predicted;
    if (answer->predicted)
        return true;
    if (row.mixed)
        row.class_name = NULL;
    FirstMention mention = {row.mixed ? "mixed" : NULL, MAX(row.number, 1)};
    if (row.class_name) {
        g_autofree char *folded = fm_text_fold(row.class_name);
        mention.folded_class = g_string_chunk_insert_const(collector->labels->text, folded);
    }
    FirstMention *earlier = &collector->mentions[item];
    if (earlier->number)
        return earlier->folded_class == mention.folded_class ||
               refuse_conflict(collector, &row, error);
    *earlier = mention;
    g_array_append_val(collector->labels->rows, row);
    return true;
}

static void add_site(FmRowCollector *collector, FmSite answer, const FmPath *paths, size_t count,
                     size_t source)
{
    if (!collector->shapes) {
        collector->shapes = fm_shapes_new(collector->pool);
        collector->labels->reference = (FmReference *)collector->shapes;
    }
    const int32_t site = fm_reference_add_site(collector->labels->reference, answer);
    for (size_t i = 0; i < count; i++)
        fm_shapes_add(collector->shapes, site,
                      (FmPath){paths[i].points, paths[i].count, paths[i].crs, source});
}

static bool name_place(const FmRowCollector *collector, size_t number, GError **error)
{
    g_prefix_error(error, "%s %zu: ", collector->labels->place, number);
    return false;
}

/* `paths` are the outline of an exported item, if the file has one. */
static bool add_entry(FmRowCollector *collector, const FmEntry *entry, const FmPath *paths,
                      size_t count, GError **error)
{
    FmSite answer;
    FmRowPlace place;
    if (!read_answer(collector, entry, &answer, error))
        return false;
    /* A prediction for an unknown item does no harm unless it was edited. */
    if (!fm_row_place_find(collector->pool, collector->names, entry, &place,
                           answer.predicted ? NULL : error))
        return answer.predicted && add_row(collector, &answer, FM_NO_ITEM, error);
    if (place.item != FM_NO_ITEM)
        return add_row(collector, &answer, place.item, error);

    answer.support = place.support;
    answer.row.marked_human |= place.is_other_cut && *entry->cells[FM_CELL_ANNOTATOR];
    if (place.is_bare_id) {
        g_array_append_vals(collector->numbered, &(FmNumberedRow){answer, place.id}, 1);
    } else if (place.is_other_cut &&
               (answer.predicted || answer.row.mixed || !answer.row.class_name)) {
        ++*(answer.predicted ? &collector->labels->counts.predicted
                             : &collector->labels->counts.blank);
    } else {
        add_site(collector, answer, count ? paths : &place.path, MAX(count, 1), place.path.source);
    }
    return true;
}

bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, GError **error)
{
    return passes_over(collector, entry) || add_entry(collector, entry, NULL, 0, error) ||
           name_place(collector, entry->number, error);
}

bool fm_collector_add_label(FmRowCollector *collector, uint32_t item, const char *class_name,
                            size_t number, GError **error)
{
    FmSite answer = {
        .row = {.class_id = -1, .confidence = -1, .marked_human = true, .number = number}};
    collector->labels->lacks_origins = false;
    return (read_name(collector, class_name, "class", &answer.row.class_name, error) &&
            (!answer.row.class_name || add_row(collector, &answer, item, error))) ||
           name_place(collector, number, error);
}

bool fm_collector_add_shapes(FmRowCollector *collector, const FmEntry *entry, const FmPath *paths,
                             size_t count, GError **error)
{
    if (passes_over(collector, entry))
        return true;
    if (fm_headings_has(entry->columns, FM_CELL_ORIGIN) && *entry->cells[FM_CELL_ITEM])
        return add_entry(collector, entry, paths, count, error) ||
               name_place(collector, entry->number, error);
    FmSite answer;
    size_t source = 0;
    if (!read_answer(collector, entry, &answer, error) ||
        (count > 0 && !paths->crs &&
         !fm_row_source_find(collector->pool, collector->names, entry, &source, error)))
        return name_place(collector, entry->number, error);
    answer.support = *entry->cells[FM_CELL_PIXELS] ? 0 : answer.support; /* export drew it */
    add_site(collector, answer, paths, count, source);
    return true;
}

static bool add_numbered_rows(FmRowCollector *collector, GError **error)
{
    GArray *rows = collector->numbered;
    if (!fm_numbered_rows_resolve(collector->pool, &collector->columns, collector->file, rows,
                                  collector->options->reporter, error))
        return false;
    for (size_t i = 0; i < rows->len; i++) {
        const FmSite *answer = &g_array_index(rows, FmNumberedRow, i).answer;
        if (!add_row(collector, answer, answer->row.item, error))
            return name_place(collector, answer->row.number, error);
    }
    return true;
}

/* A row that names an item comes before any site on it. */
static bool add_tallied_rows(FmRowCollector *collector, GError **error)
{
    FmLabelFile *labels = collector->labels;
    labels->tallies = fm_reference_tally(labels->reference, error);
    for (uint32_t item = 0; labels->tallies && item < fm_pool_size(collector->pool); item++) {
        const FmTally *tally = &labels->tallies[item];
        if (tally->known == 0 || collector->mentions[item].number)
            continue;
        if (!fm_tally_is_clear(labels->reference, tally)) {
            ++*(fm_tally_is_mixed(tally) ? &labels->counts.mixed : &labels->counts.grazed);
            continue;
        }
        FmSite site = *fm_reference_site(labels->reference, tally->site);
        site.row.area = site.row.area ? site.row.area : FM_MAX_CLASSES + 1 + (uint32_t)tally->site;
        /* Only an export gives every region a clear class, but a person may give every patch one.
         */
        labels->lacks_origins &= !site.row.marked_human || fm_pool_region_size(collector->pool);
        add_row(collector, &site, item, NULL);
    }
    return labels->tallies != NULL;
}

bool fm_collector_finish(FmRowCollector *collector, GError **error)
{
    FmLabelFile *labels = collector->labels;
    const char *heading = collector->columns.name[FM_CELL_CLASS];
    if (heading && !collector->options->fields.class_field && !g_str_equal(heading, "class") &&
        !g_str_equal(heading, "label"))
        fm_reporter_note(collector->options->reporter,
                         "The classes are those under %s; --class-field chooses another", heading);
    if (collector->numbered->len > 0 && !add_numbered_rows(collector, error))
        return false;
    if (collector->shapes &&
        !fm_shapes_place(collector->shapes, collector->file, &labels->counts.outside, error))
        return false;
    if (collector->shapes && labels->counts.outside == labels->reference->sites->len &&
        labels->rows->len == 0)
        return fm_fail(error, FM_ERROR_INPUT, "%s: no feature meets the imagery; %s",
                       collector->file,
                       g_str_equal(collector->unit, "line")
                           ? "head degrees lon and lat, and pixels column and row"
                           : "check the file's coordinate system");
    return !labels->reference || add_tallied_rows(collector, error);
}
