#include "import/label_file.h"

#include "base/file.h"
#include "base/text.h"
#include "import/legend.h"
#include "import/readers.h"
#include "raster/array.h"
#include "raster/raster.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MOST_DIGITS = 18,
    NAMES_LISTED = 20,
    READ_BYTES = 1 << 16,
    MAX_FILE_GIB = 4, /* room for the export of the largest pool */
};

void fm_label_file_clear(FmLabelFile *labels)
{
    g_clear_pointer(&labels->rows, g_array_unref);
    g_clear_pointer(&labels->predictions, g_array_unref);
    g_clear_pointer(&labels->text, g_string_chunk_free);
    g_clear_pointer(&labels->reference, fm_reference_free);
}

/* Whether the text starts with { and then a key, whatever space is around them. */
static bool is_json(const char *at, const char *end)
{
    for (const char *mark = "{\""; *mark; mark++) {
        while (at < end && g_ascii_isspace(*at))
            at++;
        if (at == end || *at++ != *mark)
            return false;
    }
    return true;
}

FmLines fm_lines_of(const char *text, size_t size, char **converted)
{
    size_t length = 0;
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &length, NULL);
    text = *converted ? *converted : size ? text : "";
    size = *converted ? length : size;
    const bool has_mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    return (FmLines){.next = text + (has_mark ? 3 : 0), .end = text + size};
}

bool fm_label_file_parse(const FmPool *pool, const char *name, const char *bytes, size_t size,
                         const FmLabelOptions *options, FmLabelFile *labels, GError **error)
{
    g_autofree char *converted = NULL;
    const FmLines lines = fm_lines_of(bytes, size, &converted);
    if (memchr(lines.next, '\0', (size_t)(lines.end - lines.next)))
        return fm_fail(error, FM_ERROR_INPUT, "%s: this is not text; save it as CSV in UTF-8",
                       name);
    return fm_collect((FmRowCollector){pool, name, options, labels, .lines = lines}, "line",
                      is_json(lines.next, lines.end) ? fm_read_jsonl : fm_read_csv, error);
}

static bool check_size(const char *name, uint64_t size, GError **error)
{
    return size <= (uint64_t)MAX_FILE_GIB << 30 ||
           fm_fail(error, FM_ERROR_LIMIT, "%s: it is over %d GiB; import it in parts", name,
                   MAX_FILE_GIB);
}

/* Stops early at four zero bytes, which no text has: the parser will refuse what came so far. */
static bool read_stream(FILE *stream, const char *name, GString *bytes, GError **error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && !check_size(name, (uint64_t)status.st_size, error))
        return false;
    char block[READ_BYTES];
    for (size_t size; (size = fread(block, 1, sizeof block, stream)) > 0;) {
        if (!check_size(name, bytes->len + size, error))
            return false;
        g_string_append_len(bytes, block, (gssize)size);
        if (memmem(block, size, "\0\0\0", 4))
            break;
    }
    return !ferror(stream) || fm_fail_errno(error, name);
}

static bool read_text(const FmRowCollector *request, GError **error)
{
    const bool is_piped = g_str_equal(request->path, "-");
    const char *name = is_piped ? FM_STANDARD_INPUT : request->path;
    FILE *stream = is_piped ? stdin : fopen(name, "rbe");
    if (!stream)
        return fm_fail_errno(error, name);
    g_autoptr(GString) bytes = g_string_new(NULL);
    const bool read = read_stream(stream, name, bytes, error);
    if (!is_piped)
        fclose(stream);
    return read && fm_label_file_parse(request->pool, name, bytes->str, bytes->len,
                                       request->options, request->labels, error);
}

bool fm_label_file_from_reference(FmReference *reference, const char *name, FmLabelFile *labels,
                                  GError **error)
{
    return fm_collect(
        (FmRowCollector){reference->pool, name, .labels = labels, .reference = reference}, "site",
        NULL, error);
}

bool fm_refuse_export(const char *path, GError **error)
{
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: export wrote this, so it is mostly predictions; import the session that "
                   "it came from, or add --force to take all of it as a person's labels",
                   path);
}

/* One label per item; or else, for a scene, one per pixel. */
static bool read_array(FmRowCollector *collector, GError **error)
{
    const size_t size = fm_pool_size(collector->pool);
    const bool is_cut = fm_pool_source(collector->pool, 0)->patch > 0;
    g_autoptr(GPtrArray) names = fm_label_array_read(collector->path, is_cut ? NULL : error);
    if (!names)
        return is_cut && fm_read_class_rasters(collector, error);
    if (names->len != size)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: has %s labels, and the pool has %s items; give one label per item",
                       collector->path, fm_text_count(names->len).text, fm_text_count(size).text);

    /* An export's array has class ids. */
    g_auto(FmLegend) legend = {0};
    g_autofree char *folder = g_path_get_dirname(collector->path);
    if (!collector->options->keeps_array_values && !fm_legend_read_export(&legend, folder, error))
        return false;
    if (legend.path && !collector->options->takes_exported_maps)
        return fm_refuse_export(collector->path, error);
    for (uint32_t item = 0; item < size; item++) {
        const char *value = names->pdata[item];
        const char *name = value && legend.path ? g_hash_table_lookup(legend.names, value) : value;
        if (value && !name)
            return fm_legend_unlisted(&legend, collector->path, value, error);
        if (!fm_collector_add_label(collector, item, name, item + 1, error))
            return false;
    }
    return true;
}

/* Whether any file directly in a folder has one of some endings. */
static bool holds(const char *path, const char *endings)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (fm_path_ends_in(name, endings) && !g_str_equal(name, "classes.json"))
            return true;
    return false;
}

/* Masks for the scenes, class folders or files of shapes: the first that it has. */
static bool read_folder(const FmRowCollector *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (fm_pool_source(request->pool, 0)->patch > 0) {
        if (fm_collect(*request, "site", fm_read_class_rasters, &cause))
            return true;
        if (cause->domain != FM_WRONG_READER)
            return fm_fail(error, FM_ERROR_INPUT, "%s", cause->message);
    }
    g_autoptr(GError) no_classes = NULL;
    if (fm_label_file_read_folders(request->pool, request->path, request->labels, &no_classes))
        return true;
    return holds(request->path, ".json .shp .gdbtable")
               ? fm_collect(*request, "feature", fm_read_shapes, error)
               : fm_fail(error, FM_ERROR_INPUT, "%s", no_classes->message);
}

bool fm_label_file_read(const FmPool *pool, const char *path, const FmLabelOptions *options,
                        FmLabelFile *labels, GError **error)
{
    const FmRowCollector request = {pool, path, options, .labels = labels};
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(&request, error);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return read_text(&request, error);
    if (fm_label_array_is_named(path))
        return fm_collect(request, "label", read_array, error);
    if (fm_path_ends_in(path, ".geojson .json .gpkg .shp .kml .kmz .zip .xlsx .ods"))
        return fm_collect(request, "feature", fm_read_shapes, error);
    /* Any other name may be a table's, or that of one of GDAL's many formats. If it is neither,
     * what it lacks as a table is the better guide. */
    g_autoptr(GError) no_table = NULL;
    if (read_text(&request, &no_table))
        return true;
    const bool has_rows = labels->rows && labels->rows->len > 0;
    if (!has_rows && fm_format_known(path))
        return fm_collect(request, "site", fm_read_class_rasters, error);
    const bool may_have_shapes = fm_path_ends_in(path, ".csv .tsv .txt .jsonl")
                                     ? no_table->domain == FM_WRONG_READER
                                     : !has_rows;
    g_autoptr(GError) no_shapes = NULL;
    if (may_have_shapes && fm_collect(request, "feature", fm_read_shapes, &no_shapes))
        return true;
    const bool is_vector_file = no_shapes && no_shapes->domain != FM_WRONG_READER;
    return fm_fail(error, FM_ERROR_INPUT, "%s", (is_vector_file ? no_shapes : no_table)->message);
}

/* Letter case and space around the typed name do not count, nor does the # before a colour. */
static bool is_typed_as(const char *name, const char *typed)
{
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autofree char *wanted = fm_text_fold(g_strstrip(valid));
    g_autofree char *known = fm_text_fold(name);
    return g_str_equal(known, wanted) || (wanted[0] == '#' && g_str_equal(known, wanted + 1));
}

GHashTable *fm_label_file_classes_named(const FmLabelFile *labels, const char *const *typed,
                                        const char *option, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal); /* by what is typed */
    for (size_t i = 0; i < labels->rows->len; i++)
        if (g_array_index(labels->rows, FmImportRow, i).class_name)
            g_hash_table_add(names, (void *)g_array_index(labels->rows, FmImportRow, i).class_name);
    for (int32_t i = 0; labels->reference && i < (int32_t)labels->reference->sites->len; i++) {
        const FmSite *site = fm_reference_site(labels->reference, i);
        if (site->row.class_name)
            g_hash_table_add(names, (void *)site->row.class_name);
        if (site->code)
            g_hash_table_insert(names, (void *)site->code, (void *)site->row.class_name);
    }
    g_autofree const char **known = (const char **)g_hash_table_get_keys_as_array(names, NULL);
    qsort(known, g_hash_table_size(names), sizeof *known, fm_compare_class_names);
    g_autoptr(GHashTable) meant = g_hash_table_new(g_str_hash, g_str_equal);
    for (; typed && *typed; typed++) {
        const char **name = known;
        while (*name && !is_typed_as(*name, *typed))
            name++;
        if (!*name) {
            known[MIN(g_hash_table_size(names), NAMES_LISTED)] = NULL;
            g_autofree char *list = g_strjoinv(", ", (char **)known);
            fm_fail(error, FM_ERROR_INPUT, "%s: no item is of class '%s'; there are %s%s", option,
                    *typed, *known ? list : "no classes",
                    g_hash_table_size(names) > NAMES_LISTED ? " and more" : "");
            return NULL;
        }
        for (; *name; name++)
            if (is_typed_as(*name, *typed))
                g_hash_table_add(meant, g_hash_table_lookup(names, *name));
    }
    return g_steal_pointer(&meant);
}

int fm_compare_class_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

bool fm_parse_whole_number(const char *text, uint64_t *value)
{
    const size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits;
    if (*rest == '.' && rest[1] == '0' && !rest[2 + (rest[2] == '0')])
        rest = "";
    *value = g_ascii_strtoull(text, NULL, 10);
    return digits > 0 && digits <= MOST_DIGITS && !*rest;
}
