/* Turns entries into rows: at most one per item. */
#include "base/limits.h"
#include "base/text.h"
#include "import/readers.h"
#include "pool/item_geometry.h"

enum {
    CHUNK_BYTES = 4096
};

/* Where an item's label came from, to name both places if another differs. */
typedef struct FmFirstMention {
    const char *label; /* one pointer per class, whatever its letter case; NULL until it has one */
    size_t number;
} FirstMention;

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

/* Without a person or an export's box beside it, a time may be a photograph's, and is not read.
 * Notes both signs of an export in the labels. */
static int64_t read_time(FmRowCollector *collector, const char *cell)
{
    const FmHeadings *columns = &collector->columns;
    FmLabelFile *labels = collector->labels;
    labels->has_boxes = fm_headings_are_ours(columns) && fm_headings_has(columns, FM_CELL_X) &&
                        fm_headings_has(columns, FM_CELL_WIDTH);
    labels->has_blank_times |= fm_headings_has(columns, FM_CELL_TIME) && !*cell;
    if (is_blank(cell) || !(fm_headings_has(columns, FM_CELL_ANNOTATOR) || labels->has_boxes))
        return 0;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *iso = g_strdelimit(g_strdup(cell), "/", '-'); /* OGR writes 2020/02/03 */
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, utc);
    if (!time || g_date_time_to_unix(time) < 0) {
        labels->counts.undated++;
        return 0;
    }
    /* A fraction such as .007 is parsed to a microsecond less. */
    return g_date_time_to_unix(time) * 1000 + (g_date_time_get_microsecond(time) + 500) / 1000;
}

/* What is in a class's cell in place of a name, or NULL: #DIV/0! and the like, in the languages of
 * the common spreadsheets; or a list or an object, as JSON, Python and OGR print them, unless an
 * export has numbered it as a class. */
static const char *flaw_of(const char *cell, bool is_numbered)
{
    if (!cell || !strchr("#E[{(", *cell))
        return NULL;
    return fm_text_matches(cell, "^(#\\S+[!?]|#N/?[A-Z]|Err:\\d{3})$") ? "a formula's error"
           : !is_numbered && fm_text_matches(cell, "^([[{]\\s*[]'\"{]|\\(\\d+:)")
               ? "a list, not one name"
               : NULL;
}

static bool read_answer(FmRowCollector *collector, const FmEntry *entry, FmSite *answer,
                        GError **error)
{
    /* Also "prediction", or "predicted" with a stray character. */
    const bool predicted = strcasestr(entry->cells[FM_CELL_ORIGIN], "predict") != NULL;
    *answer = (FmSite){.predicted = predicted, .support = UINT32_MAX};
    FmImportRow *row = &answer->row;
    if (!read_name(collector, entry->cells[FM_CELL_CLASS], "class", &row->class_name, error) ||
        !read_name(collector, entry->cells[FM_CELL_ANNOTATOR], "annotator", &row->who, error))
        return false;
    const char *flaw = flaw_of(row->class_name, *entry->cells[FM_CELL_CLASS_ID]);
    if (flaw)
        return fm_fail(error, FM_ERROR_INPUT, "the class %s is %s; mend or clear the cell",
                       row->class_name, flaw);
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

static bool add_row(FmRowCollector *collector, const FmSite *answer, uint32_t item, GError **error)
{
    FmLabelFile *labels = collector->labels;
    FmImportRow row = answer->row;
    row.item = item;
    /* The class that an export gives a mixed item is a prediction too, and may have been edited. */
    if (answer->predicted || (row.mixed && row.class_id >= 0))
        g_array_append_val(labels->predictions, row);
    labels->counts.predicted += answer->predicted;
    if (answer->predicted)
        return true;
    row.class_name = row.mixed ? NULL : row.class_name;
    /* A class keeps its first spelling, whatever the letter case of later rows. */
    if (row.class_name) {
        char *key = fm_text_fold(row.class_name);
        const char *first = g_hash_table_lookup(collector->spellings, key);
        row.class_name = first ? first : row.class_name;
        g_hash_table_insert(collector->spellings, key, (void *)row.class_name);
    }
    const char *label = row.class_name ? row.class_name : row.mixed ? "mixed" : "unusable";
    FirstMention *earlier = &collector->mentions[item];
    if (!earlier->label) {
        *earlier = (FirstMention){label, row.number};
        g_array_append_val(labels->rows, row);
    }
    return earlier->label == label ||
           fm_fail(error, FM_ERROR_INPUT, "%s is '%s' here but '%s' in %s %zu; keep one of the two",
                   fm_item_names_get(collector->names, item), label, earlier->label,
                   strrchr(labels->place, ' ') + 1, earlier->number);
}

static bool add_site(FmRowCollector *collector, FmSite answer, const FmPath *paths, size_t count,
                     FmSceneName scene, GError **error)
{
    if (!collector->shapes) {
        collector->shapes = fm_shapes_new(collector->pool);
        collector->labels->reference = (FmReference *)collector->shapes;
    }
    return fm_shapes_add(collector->shapes, answer, paths, count, scene, error);
}

/* For an entry whose cells say what it labels. `paths` are an exported item's outline, or NULL. */
static bool add_located(FmRowCollector *collector, const FmEntry *entry, FmSite answer,
                        const GArray *paths, GError **error)
{
    FmRowCounts *counts = &collector->labels->counts;
    FmRowPlace place;
    /* A prediction for an unknown item does no harm unless it was edited. */
    if (!fm_row_place_find(collector, entry, &place, answer.predicted ? NULL : error))
        return answer.predicted && add_row(collector, &answer, FM_NO_ITEM, error);
    collector->has_named_rows |= place.is_named;
    if (place.item != FM_NO_ITEM)
        return add_row(collector, &answer, place.item, error);

    answer.support = place.support;
    answer.row.marked_human |= place.is_other_cut && answer.row.who;
    if (place.is_bare_id)
        g_array_append_vals(collector->numbered, &(FmNumberedRow){answer, place.id}, 1);
    else if (place.is_other_cut && (answer.predicted || answer.row.mixed || !answer.row.class_name))
        ++*(answer.predicted ? &counts->predicted : &counts->blank);
    else if (paths && paths->len > 0)
        return add_site(collector, answer, (FmPath *)paths->data, paths->len, place.scene, error);
    else
        return add_site(collector, answer, &place.path, 1, place.scene, error);
    return true;
}

static bool add_entry(FmRowCollector *collector, const FmEntry *entry, const GArray *paths,
                      GError **error)
{
    collector->labels->lacks_origins &= is_blank(entry->cells[FM_CELL_ORIGIN]);
    if (is_blank(entry->cells[FM_CELL_CLASS]) && !origin_is(entry, "unusable") &&
        !origin_is(entry, "mixed")) {
        collector->labels->counts.blank++;
        return true;
    }
    FmSite answer;
    if (!read_answer(collector, entry, &answer, error))
        return false;
    if (!paths ||
        (fm_headings_has(&collector->columns, FM_CELL_ORIGIN) && *entry->cells[FM_CELL_ITEM]))
        return add_located(collector, entry, answer, paths, error);
    const FmPath *first = (const FmPath *)paths->data;
    FmSceneName scene = fm_row_scene_name(collector, entry);
    if (*entry->cells[FM_CELL_PIXELS] && (answer.row.class_id >= 0 || answer.row.marked_human))
        answer.support = 0; /* export drew it */
    return (paths->len == 0 || first->crs ||
            fm_row_source_find(collector, entry, &scene.source, error)) &&
           add_site(collector, answer, first, paths->len, scene, error);
}

static bool name_place(const FmRowCollector *collector, size_t number, GError **error)
{
    g_prefix_error(error, "%s %zu: ", collector->labels->place, number);
    return false;
}

bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, const GArray *paths,
                      GError **error)
{
    return add_entry(collector, entry, paths, error) || name_place(collector, entry->number, error);
}

bool fm_collector_add_label(FmRowCollector *collector, uint32_t item, const char *class_name,
                            size_t number, GError **error)
{
    FmSite answer = {
        .row = {.class_id = -1, .confidence = -1, .marked_human = true, .number = number}};
    return (read_name(collector, class_name, "class", &answer.row.class_name, error) &&
            (!answer.row.class_name || add_row(collector, &answer, item, error))) ||
           name_place(collector, number, error);
}

static bool add_numbered_rows(FmRowCollector *collector, GError **error)
{
    if (collector->numbered->len > 0 && !fm_numbered_rows_resolve(collector, error))
        return false;
    for (size_t i = 0; i < collector->numbered->len; i++) {
        const FmSite *answer = &g_array_index(collector->numbered, FmNumberedRow, i).answer;
        if (!add_row(collector, answer, answer->row.item, error))
            return name_place(collector, answer->row.number, error);
    }
    return true;
}

/* A row that names an item comes before any site on it. */
static bool add_tallied_rows(FmRowCollector *collector, GError **error)
{
    FmLabelFile *labels = collector->labels;
    const size_t others =
        collector->shapes ? fm_shapes_finish(collector->shapes, &labels->counts.outside) : 0;
    if (others > 0)
        fm_reporter_note(collector->options->reporter,
                         "%s feature%s passed over for naming another scene than the session's; to "
                         "take them, remove the column scene",
                         fm_text_count(others).text, fm_text_plural(others));
    if (!fm_reference_tally(labels->reference, error))
        return false;
    bool meets_an_item = false;
    for (uint32_t item = 0; item < fm_pool_size(collector->pool); item++) {
        const FmTally *tally = &labels->reference->tallies[item];
        meets_an_item |= tally->known > 0 || collector->mentions[item].label;
        if (tally->known == 0 || collector->mentions[item].label)
            continue;
        if (tally->outcome != FM_TALLY_CLEAR) {
            ++*(tally->outcome == FM_TALLY_MIXED ? &labels->counts.mixed : &labels->counts.grazed);
            continue;
        }
        FmSite site = *fm_reference_site(labels->reference, tally->site);
        site.row.area = site.row.area ? site.row.area : FM_MAX_CLASSES + 1 + (uint32_t)tally->site;
        /* A person may give every patch a clear class; only an export gives every region one. */
        labels->lacks_origins &= !site.row.marked_human || fm_pool_region_size(collector->pool);
        add_row(collector, &site, item, NULL);
    }
    return meets_an_item || collector->reference ||
           fm_fail(error, FM_ERROR_INPUT, "%s: no %s meets the imagery; %s", collector->path,
                   collector->shapes ? "feature" : "class",
                   collector->lines.end ? "are the two coordinates swapped? Head degrees lon and "
                                          "lat, metres x and y, and pixels column and row"
                                        : "check the file's coordinate system");
}

bool fm_collect(FmRowCollector collector, const char *unit, FmLabelReader *read, GError **error)
{
    FmLabelFile *labels = collector.labels;
    fm_label_file_clear(labels);
    *labels = (FmLabelFile){
        .rows = g_array_new(false, false, sizeof(FmImportRow)),
        .predictions = g_array_new(false, false, sizeof(FmImportRow)),
        .lacks_origins = true,
        .text = g_string_chunk_new(CHUNK_BYTES),
    };
    g_autofree char *place = g_strdup_printf("%s, %s", collector.path, unit);
    labels->place = g_string_chunk_insert(labels->text, place);
    g_autoptr(FmItemNames) names = fm_item_names_new(collector.pool);
    g_autofree FirstMention *mentions = g_new0(FirstMention, fm_pool_size(collector.pool));
    g_autoptr(GArray) numbered = g_array_new(false, false, sizeof(FmNumberedRow));
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collector.spellings = spellings;
    collector.names = names;
    collector.mentions = mentions;
    collector.numbered = numbered;
    labels->reference = collector.reference;
    if (read && !read(&collector, error))
        return false;

    const FmHeadings *columns = &collector.columns;
    const char *heading = columns->name[FM_CELL_CLASS]; /* NULL if the file has no columns */
    labels->lacks_origins &= heading && fm_headings_are_ours(columns);
    if (heading && !collector.options->fields.class_field && !g_str_equal(heading, "class") &&
        !g_str_equal(heading, "label"))
        fm_reporter_note(collector.options->reporter,
                         "The classes are those under %s; --class-field chooses another", heading);
    return add_numbered_rows(&collector, error) &&
           (!labels->reference || add_tallied_rows(&collector, error));
}
