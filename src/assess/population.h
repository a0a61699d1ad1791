/* What an audit samples and a report describes: the export as it would be written now. Its units
 * are pixels where the pool is all scenes, and otherwise the items that have no answer.
 *
 * Classes are numbered in the label state's order, and `classes` itself means no class. */
#pragma once

#include "assess/overlaps.h"
#include "classmap/ground_area.h"
#include "session/audit_sample.h"

#define FM_HECTARE 1e4 /* square metres */

typedef double FmClassSizes[FM_MAX_CLASSES + 1];

/* Units that need a sample of their own: those that were there when the audit began, the items
 * that have lost their answers since, or one later batch of imagery. */
typedef struct {
    double size;
    FmClassSizes mapped, strata; /* by their own class, and by their item's */
} FmCohort;

typedef struct {
    FmSession *session;
    bool of_pixels;
    size_t classes, cohort_count;
    size_t number[FM_MAX_CLASSES]; /* by class id */
    FmFinalLabel *finals;
    GArray *strikes;
    FmClassMap map;
    FmCohort *cohorts;
    uint32_t *cohort; /* by item */

    double size, known_size; /* of everything, and of the items in that which have an answer */
    FmClassSizes mapped,
        known; /* by class: everything, and the items or pixels that a person labeled */
    FmClassSizes hectares, known_hectares; /* the same, if `on_map` */
    bool on_map;          /* it is exact, and every scene has a coordinate system */
    GPtrArray *grounds;   /* the FmGroundArea of each scene, or NULL for it */
    FmOverlaps *overlaps; /* if `on_map` */
} FmPopulation;

bool fm_population_is_of_pixels(const FmPool *pool);

/* It describes the session as it is now. Unless it is `exact`, no source file is read: large scenes
 * are measured on a grid, and nodata inside patches counts. Only an exact one can fail. */
FmPopulation *fm_population_new(FmSession *session, bool exact, GError **error);
void fm_population_free(FmPopulation *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmPopulation, fm_population_free)

static inline size_t fm_population_class(const FmPopulation *p, int32_t id)
{
    return id >= 0 && id < FM_MAX_CLASSES ? p->number[id] : p->classes;
}

/* Whether the item is a unit, or its pixels are. */
bool fm_population_has(const FmPopulation *p, uint32_t item);

/* If it is `on_map`: the square metres that a run of a scene's pixels stands for. */
double fm_population_area(const FmPopulation *p, size_t source, uint32_t x, uint32_t y,
                          uint32_t length);

/* The map at a point. Its item is FM_NO_ITEM if it is no unit. */
FmMapPixel fm_population_pixel(const FmPopulation *p, const FmSampleUnit *point);
