/* A scene's class at every pixel, made a row at a time in bounded memory.
 *
 * The patches over a pixel vote. A person's answer, unusable too, outweighs all predictions, and
 * confidence settles a tie. Fill, and what no patch with a class covers, is unknown. */
#pragma once

#include "export/export_job.h"

enum {
    FM_MAP_UNKNOWN = UINT16_MAX
};

typedef struct FmClassMap FmClassMap;

/* Borrows the reader, to find the fill. */
FmClassMap *fm_class_map_new(const FmExportJob *job, size_t source, FmReader *reader);
void fm_class_map_free(FmClassMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmClassMap, fm_class_map_free)

/* The class ids in row `y`, which never falls from one call to the next. NULL on error. */
const uint16_t *fm_class_map_row(FmClassMap *map, size_t y, GError **error);
