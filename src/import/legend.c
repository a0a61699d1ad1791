#include "import/legend.h"

#include "base/file.h"
#include "base/sorted.h"
#include "base/text.h"
#include "import/readers.h"
#include "pool/scan/folder_walk.h"

/* Both kinds of file are read as rows of these cells, any of which may be empty. */
enum {
    ID,
    NAME,
    COLOUR,
    LINE, /* ", line 7", for messages */
    CELLS,
};

/* From ["sky", ...], {"0": "sky"}, {"#87CEEB": "sky"}, {"sky": 0}, {"sky": "#87CEEB"},
 * {"sky": [135, 206, 235]} or [{"id": 0, "name": "sky"}]; then "ignore", as rows without a name. */
static const char json_rows[] =
    "WITH member AS (SELECT *, iif(type = 'object', value, '{}') AS fields, "
    "    key NOT GLOB '*[^0-9]*' AS is_id, key GLOB '#*' AS is_colour FROM json_each(?1, "
    "    iif(json_type(?1, '$.classes') IS 'array', '$.classes', '$')) WHERE key IS NOT 'ignore') "
    "SELECT coalesce(json_extract(fields, '$.id'), json_extract(fields, '$.value'), "
    "    iif(type = 'integer', atom, iif(is_id, key, NULL))), "
    "  coalesce(json_extract(fields, '$.name'), iif(is_id OR is_colour, atom, key)) AS name, "
    "  trim(coalesce(json_extract(fields, '$.colour'), json_extract(fields, '$.color'), "
    "    iif(is_colour, key, iif(type = 'array' OR (type = 'text' AND NOT is_id), value, NULL))), "
    "    '[]'), '' FROM member WHERE name NOT NULL "
    "UNION ALL SELECT iif(atom GLOB '#*', '', atom), '', iif(atom GLOB '#*', atom, ''), '' "
    "  FROM json_each(?1, '$.ignore')";

/* The cell under the first heading that matches, or NULL. */
static const char *cell_under(const GPtrArray *header, const GPtrArray *row, const char *pattern)
{
    for (size_t i = 0; i < MIN(header->len, row->len); i++)
        if (fm_text_matches(header->pdata[i], pattern))
            return row->pdata[i];
    return NULL;
}

/* The header is the first line with a heading for the names, and no number. A title may precede it.
 * "Class names" is one: a heading of several words is singular. */
static GPtrArray *read_table(FmLines lines)
{
    static const char name_heading[] = "(name|class|label)$|^\\S*(name|label)s$";
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) header = g_ptr_array_new();
    unsigned char separator = 0;
    while ((!cell_under(header, header, name_heading) || cell_under(header, header, "^\\d+$")) &&
           fm_lines_next(&lines)) {
        separator = memchr(lines.start, '\t', lines.size)  ? '\t'
                    : memchr(lines.start, ';', lines.size) ? ';'
                                                           : ',';
        g_ptr_array_unref(header);
        header = fm_csv_split(&lines, separator);
    }
    while (fm_lines_next(&lines)) {
        g_autoptr(GPtrArray) row = fm_csv_split(&lines, separator);
        const char *name = cell_under(header, row, "^((class|label).?)?name$");
        name = name ? name : cell_under(header, row, name_heading);
        const char *id = cell_under(
            header, row, "(^|[^a-z]|class|label)id$|^(?!colou?r|hex|rgb).*(value|code)$");
        const char *number = cell_under(header, row, "^(class|label|index)$");
        if (!id && number && number != name && fm_parse_whole_number(number, &(uint64_t){0}))
            id = number;
        const char *colour = cell_under(header, row, "colou?r|hex|rgb");
        g_ptr_array_add(cells, g_strdup(id ? id : ""));
        g_ptr_array_add(cells, g_strdup(name ? fm_text_unguard_cell(name) : ""));
        g_ptr_array_add(cells, colour ? g_strdup(colour)
                                      : g_strjoin(",", cell_under(header, row, "^r(ed)?$"),
                                                  cell_under(header, row, "^g(reen)?$"),
                                                  cell_under(header, row, "^b(lue)?$"), NULL));
        g_ptr_array_add(cells, g_strdup_printf(", line %zu", lines.number));
    }
    return cells;
}

static GPtrArray *read_cells(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = fm_file_bytes(path, error);
    if (!bytes)
        return NULL;
    g_autofree char *converted = NULL;
    const FmLines text =
        fm_lines_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &converted);
    return fm_path_ends_in(path, ".json")
               ? fm_json_select(json_rows, path, text.next, text.end, error)
               : read_table(text);
}

static bool has_export_marker(const char *folder)
{
    g_autofree char *marker = g_build_filename(folder, FM_EXPORT_MARKER, NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* Two of a session's classes may have one colour, which then names neither. */
static void add_colour(FmLegend *legend, uint32_t colour, const char *name)
{
    char *key = g_strdup_printf("#%06X", colour);
    const bool is_shared = legend->is_export && g_hash_table_contains(legend->names, key);
    g_hash_table_insert(legend->names, key, is_shared ? NULL : g_strdup(name));
}

/* Sets the legend's path if the file is there and names any class. */
static bool try_file(FmLegend *legend, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GPtrArray) cells = read_cells(path, error);
    if (!cells)
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    legend->is_export = has_export_marker(parent);
    if (legend->is_export) { /* what it writes where there is no class */
        g_hash_table_insert(legend->names, g_strdup("255"), g_strdup(""));
        g_hash_table_insert(legend->names, g_strdup("65535"), g_strdup(""));
        add_colour(legend, 0, "");
    }
    for (size_t at = 0; at < cells->len; at += CELLS) {
        char **row = (char **)cells->pdata + at;
        uint32_t colour;
        uint64_t id;
        if (!g_utf8_validate(row[NAME], -1, NULL))
            return fm_fail(error, FM_ERROR_INPUT, "%s%s: save the file as UTF-8", path, row[LINE]);
        if (fm_parse_whole_number(row[ID], &id))
            g_hash_table_insert(legend->names, g_strdup_printf("%" G_GUINT64_FORMAT, id),
                                g_strdup(row[NAME]));
        if (fm_colour_parse(row[COLOUR], &colour, NULL))
            add_colour(legend, colour, row[NAME]);
    }
    legend->path = g_hash_table_size(legend->names) ? g_steal_pointer(&path) : NULL;
    return true;
}

bool fm_legend_read(FmLegend *legend, const char *folder, GError **error)
{
    static const char *const places[] = {"classes.csv",      "classes.json",   "class_dict.csv",
                                         "_classes.csv",     "../classes.csv", "../classes.json",
                                         "../class_dict.csv"};
    legend->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !legend->path; i++)
        if (!try_file(legend, folder, places[i], error))
            return false;
    return legend->path || fm_legend_read_export(legend, folder, error);
}

bool fm_legend_read_export(FmLegend *legend, const char *folder, GError **error)
{
    if (!legend->names)
        legend->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *above = fm_path_absolute(folder);
    for (char *end = strchr(above, '\0'); end > above; end = strrchr(above, '/')) {
        *end = '\0';
        if (has_export_marker(above))
            return try_file(legend, above, "classes.csv", error);
    }
    return true;
}

bool fm_legend_unlisted(const FmLegend *legend, const char *path, const char *key, GError **error)
{
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: has %s, which is not one class's in %s; give the file as it was exported, "
                   "or list that there",
                   path, key, legend->path);
}

void fm_legend_clear(FmLegend *legend)
{
    g_free(legend->path);
    g_clear_pointer(&legend->names, g_hash_table_unref);
}

static bool add_class(GArray *specs, char *const *row, GError **error)
{
    g_autofree char *name = fm_text_clean_name(row[NAME], "class", error);
    uint64_t id = 0;
    FmClassSpec spec = {FM_NO_CLASS, g_intern_string(name), FM_NO_COLOUR};
    if (!name || (*row[COLOUR] && !fm_colour_parse(row[COLOUR], &spec.colour, error)))
        return false;
    if (*row[ID] && (!fm_parse_whole_number(row[ID], &id) || id >= FM_MAX_CLASSES))
        return fm_fail(error, FM_ERROR_INPUT, "the id of '%s' is not from 0 to %d", name,
                       FM_MAX_CLASSES - 1);
    spec.id = *row[ID] ? (int32_t)id : FM_NO_CLASS;
    if (specs->len == FM_MAX_CLASSES)
        return fm_fail(error, FM_ERROR_LIMIT, "there are over %d classes", FM_MAX_CLASSES);
    g_array_append_val(specs, spec);
    return true;
}

GArray *fm_legend_classes(const char *path, GError **error)
{
    g_autoptr(GPtrArray) cells = read_cells(path, error);
    if (!cells)
        return NULL;
    g_autoptr(GArray) specs = g_array_new(false, false, sizeof(FmClassSpec));
    for (size_t at = 0; at < cells->len; at += CELLS) {
        char *const *row = (char **)cells->pdata + at;
        if (*row[NAME] && !add_class(specs, row, error)) {
            g_prefix_error(error, "%s%s: ", path, row[LINE]);
            return NULL;
        }
    }
    g_array_sort(specs, fm_compare_uint32s); /* by id; those without one come last */
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < specs->len; i++) {
        const FmClassSpec *spec = &g_array_index(specs, FmClassSpec, i);
        if (!g_hash_table_add(names, fm_text_fold(spec->name)) ||
            (i > 0 && spec->id >= 0 && spec->id == spec[-1].id)) {
            fm_fail(error, FM_ERROR_INPUT, "%s: '%s' has the name or the id of another class", path,
                    spec->name);
            return NULL;
        }
    }
    if (specs->len == 0)
        fm_fail(error, FM_ERROR_INPUT,
                "%s: it lists no classes; start it with the line id,name,colour", path);
    return specs->len ? g_steal_pointer(&specs) : NULL;
}
