/* What every kind of label file has in common. Its reader gives entries of a few named cells to a
 * collector, which makes an FmLabelFile of them. */
#pragma once

#include "import/label_file.h"
#include "import/shapes.h"
#include "pool/item_names.h"

/* A reader fails in this domain if the input is not of its kind, so that another may try. */
#define FM_WRONG_READER (g_quark_from_static_string("fieldmark-wrong-reader"))
#define fm_wrong_reader(error, ...) \
    (g_set_error(error, FM_WRONG_READER, FM_ERROR_INPUT, __VA_ARGS__), fm_false())

#define FM_STANDARD_INPUT "standard input"
#define FM_MAX_TITLE_LINES 100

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

/* Before the first line, and past any byte order mark. UTF-16 is converted into *converted, which
 * the caller frees. */
FmLines fm_lines_of(const char *text, size_t size, char **converted);

/* The cells of the row that starts on the current line, in a new array. Goes on to its last line:
 * a cell in quotes may hold line breaks. */
GPtrArray *fm_csv_split(FmLines *lines, unsigned char separator);

/* The cells of all rows of `sql`, in a new array, with the JSON as ?1. NULL comes as "". */
GPtrArray *fm_json_select(const char *sql, const char *name, const char *json, const char *end,
                          GError **error);

typedef struct {
    const FmPool *pool;
    const char *path;
    const FmLabelOptions *options;
    FmLabelFile *labels;
    FmLines lines;          /* of a table */
    FmReference *reference; /* to take as it is, with no reader */

    /* While a reader runs. */
    FmHeadings columns; /* it sets these before it adds entries */
    FmItemNames *names;
    GHashTable *spellings;           /* of the classes, by their folded names */
    struct FmFirstMention *mentions; /* by item */
    FmShapes *shapes;                /* the same as labels->reference */
    GArray *numbered;                /* of FmNumberedRow */
    bool has_named_rows;             /* see FmRowPlace */
} FmRowCollector;

typedef bool FmLabelReader(FmRowCollector *collector, GError **error);

/* Empties the labels, and fills them with what `read` adds. Errors in an entry start with "`path`,
 * `unit` N: ". */
bool fm_collect(FmRowCollector collector, const char *unit, FmLabelReader *read, GError **error);

FmLabelReader fm_read_csv, fm_read_jsonl;
FmLabelReader fm_read_vector_file;   /* any that GDAL reads */
FmLabelReader fm_read_shapes;        /* LabelMe or COCO, in a file or a folder; or else the above */
FmLabelReader fm_read_class_rasters; /* one, or a folder of masks named as their scenes are */

/* Takes an entry. A feature has `paths`, a GArray of FmPath; a table's row has NULL. */
bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, const GArray *paths,
                      GError **error);

/* Takes a person's label for an item. */
bool fm_collector_add_label(FmRowCollector *collector, uint32_t item, const char *class_name,
                            size_t number, GError **error);

/* What a row labels: an item, by id or by name, or a place, by its coordinates. */
typedef struct {
    uint32_t item;   /* or FM_NO_ITEM */
    bool is_named;   /* by a cell that need not hold a file's name */
    bool is_bare_id; /* `id` is all that the row has, and it may not be the pool's */
    uint64_t id;
    FmPath path;       /* without an item or an id; it points into `points` */
    FmSceneName scene; /* of the path */
    uint32_t support;  /* as in FmSite */
    bool is_other_cut; /* the place is an item of another cut */
    FmPoint points[FM_CORNERS + 1];
} FmRowPlace;

bool fm_row_place_find(const FmRowCollector *collector, const FmEntry *entry, FmRowPlace *place,
                       GError **error);

/* The source whose pixels an entry's coordinates count: the one that it names, or the only one. */
bool fm_row_source_find(const FmRowCollector *collector, const FmEntry *entry, size_t *source,
                        GError **error);

/* The scene that an entry with a place on the map names beside it. */
FmSceneName fm_row_scene_name(const FmRowCollector *collector, const FmEntry *entry);

/* With a decimal point or comma; NaN if the cell has no number. */
double fm_parse_real(const char *cell);

typedef struct {
    FmSite answer;
    uint64_t id;
} FmNumberedRow;

/* Sets the item of each numbered row. That of a prediction may be FM_NO_ITEM. */
bool fm_numbered_rows_resolve(const FmRowCollector *collector, GError **error);

/* Fails, for a map or an array that export wrote. */
bool fm_refuse_export(const char *path, GError **error);
