/* A scene's class at every pixel, made one row at a time in bounded memory.
 *
 * The patches over a pixel take a majority vote. A person's answer, unusable too, outweighs all
 * predictions, and confidence settles a tie. Nodata, and what no patch with a class covers, is
 * unknown. */
#pragma once

#include "pool/pixels.h"
#include "session/final_labels.h"

enum {
    FM_MAP_UNKNOWN = UINT16_MAX
};

/* The map borrows all that this points to. */
typedef struct {
    const FmPool *pool;
    const FmFinalLabel *finals; /* by id */
    const GArray *strikes;      /* FmObservation: items of the pool that are not of a class */
    size_t source;              /* the scene */
    const uint32_t *ids;        /* those of its items that vote, ascending */
    size_t count;
    FmReader *reader;           /* to find the nodata */
    const FmReporter *reporter; /* or NULL */
} FmClassMapInput;

typedef struct FmClassMap FmClassMap;

FmClassMap *fm_class_map_new(const FmClassMapInput *input);
void fm_class_map_free(FmClassMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmClassMap, fm_class_map_free)

/* The class ids in row `y`, which never decreases from one call to the next. NULL on error. */
const uint16_t *fm_class_map_row(FmClassMap *map, size_t y, GError **error);
