/* What an audit samples and a report describes: the export as it would be written now. Its units
 * are pixels where the pool is all scenes, and otherwise the items that have no answer.
 *
 * Classes are numbered in the label state's order, and `classes` itself means no class. The units
 * fall into parts, each of which needs a sample of its own: what was there when the audit began,
 * each later batch of imagery, and items that have lost their answers since. */
#pragma once

#include "classmap/class_map.h"
#include "classmap/ground_area.h"
#include "session/audit_sample.h"

typedef struct {
    FmSession *session;
    bool of_pixels;
    size_t classes, parts;
    size_t number[FM_MAX_CLASSES]; /* by class id */
    FmFinalLabel *finals;
    GArray *strikes;
    FmClassMap map;
    uint32_t *part; /* by item */

    /* [part * (classes + 1) + class], in units: by their own class, and by their item's. */
    double *mapped, *strata;
    double size, known_size; /* of everything, and of the known items in that */
    double *known;           /* by class: the items that have it as their answer */
    double *hectares;        /* by class; NULL unless it is exact, and every scene is on the map */
    GPtrArray *grounds;      /* with those: the FmGroundArea of each scene */
} FmPopulation;

bool fm_population_is_of_pixels(const FmPool *pool);

/* It describes the session as it is now. Unless it is `exact`, no source file is read: large scenes
 * are measured on a grid, and nodata inside patches counts. Only an exact one can fail. */
FmPopulation *fm_population_new(FmSession *session, bool exact, GError **error);
void fm_population_free(FmPopulation *population);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmPopulation, fm_population_free)

static inline size_t fm_population_class(const FmPopulation *population, int32_t id)
{
    return id >= 0 && id < FM_MAX_CLASSES ? population->number[id] : population->classes;
}

/* Whether the item is a unit, or its pixels are. */
bool fm_population_has(const FmPopulation *population, uint32_t item);

/* The units of one class in all parts, without the known items. */
double fm_population_mapped(const FmPopulation *population, size_t class);

/* The size of a part. */
double fm_population_part_size(const FmPopulation *population, size_t part);

/* The map at a point. Its item is FM_NO_ITEM if it is no unit. */
FmMapPixel fm_population_pixel(const FmPopulation *population, const FmSampleUnit *point);
