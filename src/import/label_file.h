/* Labels that were made elsewhere, matched to the items of a pool. No session is needed. */
#pragma once

#include "import/column_headings.h"
#include "import/spatial_labels.h"

/* Counts of the rows that were not simply taken as written. */
typedef struct {
    size_t outdated;   /* passed over: the session has changed or removed that answer since */
    size_t unmarked;   /* passed over: predictions, as far as a file without origins shows */
    size_t edited;     /* taken: predictions whose class a person has changed */
    size_t renamed;    /* taken under the name that their class has now */
    size_t unchecked;  /* passed over: predictions without a class_id to show an edit */
    size_t unverified; /* taken, though they would be predictions if the file were an export */
    size_t predicted;  /* rows that were passed over because a model made them */
    size_t blank;      /* rows without a class */
    size_t ignored;    /* rows of a class that the user leaves out */
    size_t outside;    /* points and polygons that meet no scene */
    size_t mixed;      /* items whose sites have no clear majority */
    size_t grazed;     /* items of which the sites cover too little */
    size_t undated;    /* rows whose time could not be read */
} FmRowCounts;

/* Start with `g_auto(FmLabelFile) labels = {0};`. Each reader below fills an empty one, and on
 * failure names the line or the feature, and the cause. */
typedef struct {
    GArray *rows;        /* of FmImportRow, at most one per item; class_name is NULL for unusable */
    GArray *predictions; /* likewise, of the predicted rows; an unknown item is FM_NO_ITEM */
    const char *place;   /* "FILE, line", for messages */
    bool lacks_origins;  /* it is headed as an export is, each row is for one item, and none says
                            whether a model made it */
    bool has_boxes;      /* its rows have an item's x, y, width and height, as an export's do */
    bool has_blank_times; /* as an export has for its predictions */
    GStringChunk *text;   /* owns the rows' strings */
    FmRowCounts counts;
    FmReference *reference; /* the labels that have a place of their own; or NULL */
} FmLabelFile;

typedef struct {
    FmFieldChoice fields;
    bool takes_exported_maps; /* and arrays, although they are mostly predictions */
    bool keeps_array_values;  /* as the names of the classes, even where they are an export's ids */
    const FmReporter *reporter; /* is told what was assumed */
} FmLabelOptions;

void fm_label_file_clear(FmLabelFile *labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmLabelFile, fm_label_file_clear)

/* Reads a table in CSV or JSON Lines. `name` is for messages. */
bool fm_label_file_parse(const FmPool *pool, const char *name, const char *bytes, size_t size,
                         const FmLabelOptions *options, FmLabelFile *labels, GError **error);

/* Reads a table ("-" is standard input), an array of labels, points and polygons, class rasters, or
 * a folder that has the pool's files in one folder per class. */
bool fm_label_file_read(const FmPool *pool, const char *path, const FmLabelOptions *options,
                        FmLabelFile *labels, GError **error);

/* The last of those alone. With NULL for `path`, a file's class is the folder that it lies in. */
bool fm_label_file_read_folders(const FmPool *pool, const char *path, FmLabelFile *labels,
                                GError **error);

/* Gives each item the label that a reference clearly has for it. Takes the reference. */
bool fm_label_file_from_reference(FmReference *reference, const char *name, FmLabelFile *labels,
                                  GError **error);

/* The set of the file's class names that a user means by a NULL-terminated list: in any letter
 * case, and for a class raster also by value or colour. Fails, naming `option`, for one that it
 * lacks. */
GHashTable *fm_label_file_classes_named(const FmLabelFile *labels, const char *const *typed,
                                        const char *option, GError **error);

/* Natural order, for sorting pointers to names. */
int fm_compare_class_names(const void *a, const void *b);

/* Takes 7, 007 and 7.0, as spreadsheets and data frames respell it. */
bool fm_parse_whole_number(const char *text, uint64_t *value);

/* Leaves in labels->rows what the session should log. With `force`, no row is passed over unless
 * its origin is predicted. Fails if a prediction was edited and the file does not show which. */
bool fm_drop_outdated_rows(FmLabelFile *labels, const FmSession *session, bool force,
                           GError **error);
