#include "import/legend.h"

#include "base/file.h"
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
