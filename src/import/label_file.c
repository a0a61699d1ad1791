#include "import/label_file.h"

#include "base/file.h"
#include "import/readers.h"

#include <stdio.h>
#include <sys/stat.h>

enum {
    MOST_DIGITS = 18,
    READ_BYTES = 1 << 16,
    MAX_FILE_GIB = 4, /* room for the export of the largest pool */
};

void fm_label_file_clear(FmLabelFile *labels)
{
    g_clear_pointer(&labels->rows, g_array_unref);
    g_clear_pointer(&labels->predictions, g_array_unref);
    g_clear_pointer(&labels->text, g_string_chunk_free);
}

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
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

bool fm_label_file_parse(const FmPool *pool, const char *name, const char *bytes, size_t size,
                         FmLabelFile *labels, GError **error)
{
    g_autofree char *converted = NULL;
    if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff")) {
        converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        bytes = converted;
    }
    if (!bytes || memchr(bytes, '\0', size))
        return fm_fail(error, FM_ERROR_INPUT, "%s: this is not text; save it as CSV in UTF-8",
                       name);

    static const char byte_order_mark[] = "\xef\xbb\xbf";
    FmLines lines = {.next = bytes, .end = bytes + size};
    if (starts_with(bytes, size, byte_order_mark))
        lines.next += strlen(byte_order_mark);
    g_autoptr(FmRowCollector) collector = fm_collector_new(pool, name, "line", labels);
    return is_json(lines.next, lines.end) ? fm_read_jsonl(collector, name, lines, error)
                                          : fm_read_csv(collector, name, lines, error);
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

static bool read_text(const FmPool *pool, FILE *stream, const char *name, FmLabelFile *labels,
                      GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    return read_stream(stream, name, bytes, error) &&
           fm_label_file_parse(pool, name, bytes->str, bytes->len, labels, error);
}

static bool read_folders(const FmPool *pool, const char *path, FmLabelFile *labels, GError **error)
{
    g_autoptr(FmRowCollector) collector = fm_collector_new(pool, path, "file", labels);
    if (!fm_read_folders(collector, pool, path, error))
        return false;
    if (labels->rows->len == 0)
        return fm_fail(
            error, FM_ERROR_INPUT,
            "%s: none of the pool's files lies in a folder inside it; name the folder that "
            "holds the class folders",
            path);
    /* A folder above the class folders would replace every label with one folder's name. */
    const FmImportRow *rows = (const FmImportRow *)labels->rows->data;
    size_t same = 1;
    while (same < labels->rows->len && g_strcmp0(rows[same].class_name, rows[0].class_name) == 0)
        same++;
    return same < fm_pool_size(pool) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: every item would get the class '%s'; name the folder that holds the class "
                   "folders",
                   path, rows[0].class_name);
}

static bool read_shapes(const FmPool *pool, const char *path, FmLabelFile *labels, GError **error)
{
    g_autoptr(FmRowCollector) collector = fm_collector_new(pool, path, "feature", labels);
    if (!fm_read_shapes(collector, pool, path, error))
        return false;
    return labels->rows->len > 0 || labels->counts.outside == 0 ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: no feature meets the imagery; check the file's coordinate system", path);
}

bool fm_label_file_read(const FmPool *pool, const char *path, FmLabelFile *labels, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_text(pool, stdin, "standard input", labels, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folders(pool, path, labels, error);
    if (fm_path_ends_in(path, ".geojson .json .gpkg .shp"))
        return read_shapes(pool, path, labels, error);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fm_fail_errno(error, path);
    const bool read = read_text(pool, file, path, labels, error);
    fclose(file);
    return read;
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
