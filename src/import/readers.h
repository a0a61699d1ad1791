/* The readers behind fm_label_file_read. Each gives its entries to the collector. */
#pragma once

#include "import/row_collector.h"

/* A reader fails in this domain if the input is not of its kind, so that another may try. */
#define FM_WRONG_READER (g_quark_from_static_string("fieldmark-wrong-reader"))
#define fm_wrong_reader(error, ...) \
    (g_set_error(error, FM_WRONG_READER, FM_ERROR_INPUT, __VA_ARGS__), fm_false())

/* Iterates over the lines of a text. */
typedef struct {
    const char *next, *end;
    const char *start; /* the current line, with its LF, CRLF or CR */
    size_t size;
    size_t number; /* from 1 */
} FmLines;

static inline bool fm_lines_next(FmLines *lines)
{
    if (lines->next == lines->end)
        return false;
    const char *at = lines->start = lines->next;
    while (at + 1 < lines->end && *at != '\n' && (*at != '\r' || at[1] == '\n'))
        at++;
    lines->next = at + 1;
    lines->size = (size_t)(lines->next - lines->start);
    lines->number++;
    return true;
}

/* Before the first line, and past any byte order mark. */
static inline FmLines fm_lines_of(const char *text, size_t size)
{
    const bool has_mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    return size ? (FmLines){.next = text + (has_mark ? 3 : 0), .end = text + size} : (FmLines){0};
}

/* The cells of the current line, in a new array. */
GPtrArray *fm_csv_split(const FmLines *lines, unsigned char separator);

/* Runs `sql` with the rest of a JSON text as ?1, and hands over each row. NULL comes as "". */
typedef bool FmJsonRow(void *data, const char *const *cells, GError **error);
bool fm_json_select(const char *sql, const char *name, FmLines text, FmJsonRow *take, void *data,
                    GError **error);

bool fm_read_csv(FmRowCollector *collector, const char *name, FmLines lines,
                 const FmFieldChoice *choice, GError **error);
bool fm_read_jsonl(FmRowCollector *collector, const char *name, FmLines lines,
                   const FmFieldChoice *choice, GError **error);

/* Each of the pool's files below `folder` gets the name of the first folder on its way down that is
 * not named for a split. */
bool fm_read_folders(FmRowCollector *collector, const FmPool *pool, const char *folder,
                     GError **error);

/* Any file that GDAL reads as vectors. */
bool fm_read_vector_file(FmRowCollector *collector, const FmPool *pool, const char *path,
                         const FmLabelOptions *options, GError **error);

/* Shapes in pixels, from a LabelMe or COCO file. Sets *is_one if `path` is such a file. */
bool fm_read_annotations(FmRowCollector *collector, const char *path, bool *is_one, GError **error);

/* A class raster, or a folder of masks that are named as their scenes are. */
FmReference *fm_class_rasters_open(const FmPool *pool, const char *path,
                                   const FmLabelOptions *options, GError **error);
