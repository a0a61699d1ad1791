/* Labels that were made elsewhere, matched to the items of a pool. No session is needed. */
#pragma once

#include "session/row_import.h"

/* Start with `g_auto(FmLabelFile) labels = {0};`. Each reader below fills an empty one, and on
 * failure names the line or the feature, and the cause. */
typedef struct {
    GArray *rows;        /* of FmImportRow, at most one an item; class_name is NULL for unusable */
    GArray *predictions; /* likewise, of the predicted rows; an unknown item is FM_NO_ITEM */
    const char *place;   /* "FILE, line", for messages */
    bool lacks_origins;  /* each row is for one item, and none says whether a model made it */
    GStringChunk *text;  /* owns the rows' strings */
    size_t predicted;    /* rows that were passed over because a model made them */
    size_t blank;        /* rows without a class */
    size_t outside;      /* points and polygons that meet no item */
    size_t undated;      /* rows whose time could not be read */
} FmLabelFile;

void fm_label_file_clear(FmLabelFile *labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmLabelFile, fm_label_file_clear)

/* Reads CSV or JSON Lines with the columns id or item, and class. `name` is for messages. */
bool fm_label_file_parse(const FmPool *pool, const char *name, const char *bytes, size_t size,
                         FmLabelFile *labels, GError **error);

/* Reads such a file ("-" is standard input); points and polygons in GeoJSON, a GeoPackage or a
 * shapefile; or a folder that has the pool's files in one folder a class. */
bool fm_label_file_read(const FmPool *pool, const char *path, FmLabelFile *labels, GError **error);
