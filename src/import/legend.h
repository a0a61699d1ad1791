/* The names of a class raster's classes, from a classes.json or classes.csv that comes with it;
 * and the classes for a session, from such a file. */
#pragma once

#include "session/class_edits.h"

typedef struct {
    char *path;        /* NULL if there is no such file */
    GHashTable *names; /* a value, as "3", or a colour, as "#3C1098" -> its name; "" to ignore it */
    bool is_export;    /* export wrote it */
} FmLegend;

/* Looks in `folder`, then in the one above it, and then as the second does: at the top of an export
 * that `folder` is part of. Start with `g_auto(FmLegend) legend = {0};`. */
bool fm_legend_read(FmLegend *legend, const char *folder, GError **error);
bool fm_legend_read_export(FmLegend *legend, const char *folder, GError **error);
void fm_legend_clear(FmLegend *legend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmLegend, fm_legend_clear)

/* Fails, for a value or colour in the file at `path`. An export's legend lists all its classes. */
bool fm_legend_unlisted(const FmLegend *legend, const char *path, const char *key, GError **error);

/* The classes of a legend file, as FmClassSpec for fm_classes_load. */
GArray *fm_legend_classes(const char *path, GError **error);
