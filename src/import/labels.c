#include "import/labels.h"

#include "import/readers.h"
#include "pool/file.h"

#include <stdio.h>

enum {
    READ_BYTES = 1 << 16
};

/* Room for the export of the largest pool. */
static const size_t max_file_bytes = (size_t)4 << 30;

void fm_labels_clear(FmLabels *labels)
{
    g_clear_pointer(&labels->rows, g_array_unref);
    g_clear_pointer(&labels->text, g_string_chunk_free);
}

/* Stops early at four zero bytes, which no text has: the parser will refuse what came so far. */
static bool read_stream(FILE *stream, const char *name, GString *bytes, GError **error)
{
    char block[READ_BYTES];
    for (size_t size; (size = fread(block, 1, sizeof block, stream)) > 0;) {
        g_string_append_len(bytes, block, (gssize)size);
        if (memmem(block, size, "\0\0\0", 4))
            break;
        if (bytes->len > max_file_bytes)
            return fm_fail(error, FM_ERROR_LIMIT, "%s: it is over 4 GB; import it in parts", name);
    }
    return !ferror(stream) || fm_fail_errno(error, name);
}

static bool read_csv(const FmPool *pool, const char *path, FmLabels *labels, GError **error)
{
    const bool piped = g_str_equal(path, "-");
    const char *name = piped ? "standard input" : path;
    FILE *stream = piped ? stdin : fopen(path, "rbe");
    if (!stream)
        return fm_fail_errno(error, path);
    g_autoptr(GString) bytes = g_string_new(NULL);
    const bool whole = read_stream(stream, name, bytes, error);
    if (!piped)
        fclose(stream);
    return whole && fm_labels_parse(pool, name, bytes->str, bytes->len, labels, error);
}

bool fm_labels_read(const FmPool *pool, const char *path, FmLabels *labels, GError **error)
{
    if (!g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_DIR))
        return fm_labels_from_folders(pool, path, labels, error);
    return fm_labels_are_shapes(path) ? fm_labels_from_shapes(pool, path, labels, error)
                                      : read_csv(pool, path, labels, error);
}

bool fm_labels_are_shapes(const char *path)
{
    return fm_path_ends_in(path, ".geojson .json .gpkg");
}
