#include "import/legend.h"

#include "base/file.h"
#include "base/text.h"
#include "import/label_file.h"
#include "import/readers.h"

#include <stdlib.h>

/* Pairs of a value or colour and a name, from ["sky", ...], {"0": "sky"}, {"sky": 0},
 * {"sky": "#87CEEB"}, {"sky": [135, 206, 235]} or [{"id": 0, "name": "sky"}]; then "ignore". */
static const char json_pairs[] =
    "WITH member AS (SELECT * FROM json_each(?1) WHERE key IS NOT 'ignore') "
    "SELECT key, atom FROM member WHERE type = 'text' AND key NOT GLOB '*[^#0-9a-fA-F]*' "
    "UNION ALL SELECT atom, key FROM member WHERE type = 'integer' OR atom GLOB '#*' "
    "UNION ALL SELECT printf('#%02X%02X%02X', json_extract(value, '$[0]'), "
    "  json_extract(value, '$[1]'), json_extract(value, '$[2]')), key "
    "  FROM member WHERE CASE type WHEN 'array' THEN json_type(value, '$[2]') = 'integer' END "
    "UNION ALL SELECT coalesce(json_extract(value, '$.id'), key), json_extract(value, '$.name') "
    "  FROM member WHERE CASE type WHEN 'object' THEN json_type(value, '$.name') = 'text' END "
    "UNION ALL SELECT atom, '' FROM json_each(?1, '$.ignore')";

static bool add_pair(void *data, const char *const *cells, G_GNUC_UNUSED GError **error)
{
    const FmLegend *legend = data;
    g_hash_table_insert(legend->names, g_ascii_strup(cells[0], -1), g_strdup(cells[1]));
    return true;
}

/* The cell under the first of some headings, or NULL. */
static const char *cell_under(const GPtrArray *header, const GPtrArray *row, const char *headings)
{
    for (size_t i = 0; i < MIN(header->len, row->len); i++)
        if (g_regex_match_simple(headings, header->pdata[i], G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return row->pdata[i];
    return NULL;
}

static void read_table(FmLegend *legend, FmLines lines, bool is_beside_manifest)
{
    g_autoptr(GPtrArray) header = fm_lines_next(&lines) ? fm_csv_split(&lines, ',') : NULL;
    while (fm_lines_next(&lines)) {
        g_autoptr(GPtrArray) row = fm_csv_split(&lines, ',');
        const char *name = cell_under(header, row, "(name|class|label)s?$");
        const char *value = cell_under(header, row, "(id|value|code)$");
        const char *red = cell_under(header, row, "^r(ed)?$");
        const char *green = cell_under(header, row, "^g(reen)?$");
        const char *blue = cell_under(header, row, "^b(lue)?$");
        legend->is_export = is_beside_manifest && cell_under(header, row, "^predicted$");
        if (name && value)
            g_hash_table_insert(legend->names, g_strdup(value), g_strdup(name));
        if (name && red && green && blue)
            g_hash_table_insert(legend->names,
                                g_strdup_printf("#%02lX%02lX%02lX", strtoul(red, NULL, 10),
                                                strtoul(green, NULL, 10), strtoul(blue, NULL, 10)),
                                g_strdup(name));
    }
}

bool fm_legend_read(FmLegend *legend, const char *folder, GError **error)
{
    static const char *const places[] = {"classes.csv",    "classes.json",    "class_dict.csv",
                                         "../classes.csv", "../classes.json", "../class_dict.csv"};
    legend->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(places) && g_hash_table_size(legend->names) == 0; i++) {
        g_autofree char *path = g_build_filename(folder, places[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(GBytes) bytes = fm_file_bytes(path, error);
        if (!bytes)
            return false;
        const FmLines text = fm_lines_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        g_autofree char *parent = g_path_get_dirname(path);
        g_autofree char *manifest = g_build_filename(parent, "manifest.csv", NULL);
        if (fm_path_ends_in(path, ".csv"))
            read_table(legend, text, g_file_test(manifest, G_FILE_TEST_EXISTS));
        else if (!fm_json_select(json_pairs, path, text, add_pair, legend, error))
            return false;
        legend->path = g_hash_table_size(legend->names) ? g_steal_pointer(&path) : NULL;
    }
    return true;
}

void fm_legend_clear(FmLegend *legend)
{
    g_free(legend->path);
    g_clear_pointer(&legend->names, g_hash_table_unref);
}

/* The same forms of JSON as rows of an id, a name and a colour. */
static const char json_classes[] =
    "WITH member AS (SELECT *, iif(type = 'object', value, '{}') AS fields FROM json_each(?1, "
    "  iif(json_type(?1, '$.classes') IS 'array', '$.classes', '$')) WHERE key IS NOT 'ignore'), "
    "class AS (SELECT *, key NOT GLOB '*[^0-9]*' AS is_id FROM member) "
    "SELECT coalesce(json_extract(fields, '$.id'), json_extract(fields, '$.value'), "
    "    iif(type = 'integer', atom, iif(is_id, key, NULL))), "
    "  coalesce(json_extract(fields, '$.name'), iif(is_id, atom, key)), "
    "  trim(coalesce(json_extract(fields, '$.colour'), json_extract(fields, '$.color'), "
    "    iif(type = 'array' OR (type = 'text' AND NOT is_id), value, NULL)), '[]') FROM class";

/* Takes an id, a name and a colour, of which the first and the last may be empty. */
static bool add_class(void *data, const char *const *cells, GError **error)
{
    GArray *specs = data;
    g_autofree char *name = fm_text_clean_name(fm_text_unguard_cell(cells[1]), "class", error);
    uint64_t id = 0;
    FmClassSpec spec = {FM_NO_CLASS, g_intern_string(name), FM_NO_COLOUR};
    if (!name || (*cells[2] && !fm_colour_parse(cells[2], &spec.colour, error)))
        return false;
    if (*cells[0] && (!fm_parse_whole_number(cells[0], &id) || id >= FM_MAX_CLASSES))
        return fm_fail(error, FM_ERROR_INPUT, "the id of '%s' is not from 0 to %d", name,
                       FM_MAX_CLASSES - 1);
    spec.id = *cells[0] ? (int32_t)id : FM_NO_CLASS;
    if (specs->len == FM_MAX_CLASSES)
        return fm_fail(error, FM_ERROR_LIMIT, "there are over %d classes", FM_MAX_CLASSES);
    g_array_append_val(specs, spec);
    return true;
}

static bool read_classes(GArray *specs, const char *path, FmLines lines, GError **error)
{
    if (!fm_lines_next(&lines))
        return true;
    const unsigned char separator = memchr(lines.start, '\t', lines.size)  ? '\t'
                                    : memchr(lines.start, ';', lines.size) ? ';'
                                                                           : ',';
    g_autoptr(GPtrArray) header = fm_csv_split(&lines, separator);
    while (fm_lines_next(&lines)) {
        g_autoptr(GPtrArray) row = fm_csv_split(&lines, separator);
        const char *name = cell_under(header, row, "(name|class|label)s?$");
        const char *id = cell_under(header, row, "(^|[^a-z]|class)(id|value|code)$");
        const char *colour = cell_under(header, row, "colou?r|hex|rgb");
        const char *red = cell_under(header, row, "^r(ed)?$");
        g_autofree char *levels = g_strjoin(",", red, cell_under(header, row, "^g(reen)?$"),
                                            cell_under(header, row, "^b(lue)?$"), NULL);
        const char *cells[] = {id ? id : "", name ? name : "", colour ? colour : levels};
        if (!cell_under(header, header, "(name|class|label)s?$"))
            return true;
        if ((*cells[0] || *cells[1]) && !add_class(specs, cells, error)) {
            g_prefix_error(error, "%s, line %zu: ", path, lines.number);
            return false;
        }
    }
    return true;
}

/* Those without an id come last. */
static int compare_ids(const void *a, const void *b)
{
    const uint32_t x = (uint32_t)((const FmClassSpec *)a)->id,
                   y = (uint32_t)((const FmClassSpec *)b)->id;
    return (x > y) - (x < y);
}

GArray *fm_legend_classes(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = fm_file_bytes(path, error);
    if (!bytes)
        return NULL;
    g_autoptr(GArray) specs = g_array_new(false, false, sizeof(FmClassSpec));
    const FmLines text = fm_lines_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (fm_path_ends_in(path, ".json")
            ? !fm_json_select(json_classes, path, text, add_class, specs, error)
            : !read_classes(specs, path, text, error))
        return NULL;
    g_array_sort(specs, compare_ids);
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
