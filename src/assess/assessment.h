/* How good the export is: by the audit, or by reference data. */
#pragma once

#include "assess/estimators.h"
#include "assess/population.h"

typedef struct {
    const char *name;
    int32_t id; /* FM_NO_CLASS for a class that only the reference data has */
    double mapped_share, mapped_hectares;
    FmEstimate users, producers, share, hectares;
} FmClassAssessment;

/* What is unknown is NaN. Start with `g_auto(FmAssessment) assessment = {0};`. */
typedef struct {
    FmEstimate accuracy;
    size_t classes;
    FmClassAssessment *per_class;
    double size; /* of the export, in items or pixels */
    /* [reference * (classes + 1) + mapped], in units. The last column is for no class. */
    size_t *confusion;
    size_t answered, correct; /* the sum of that table, and of its diagonal */

    /* Of an audit. */
    size_t passed;       /* skipped or unusable: not scored */
    size_t by_page;      /* answered with the prediction in sight */
    size_t labels_since; /* given after its last answer */

    /* Of reference data: what lies on items that a person labeled. */
    size_t on_labels, correct_on_labels;
    bool counts_labels; /* whether the figures include that */
} FmAssessment;

/* From the session's audit, or from the `simulated` units, which are FmSampleUnit. The
 * accuracy is unknown if more than a little of the export has no sample, as after `add`. */
void fm_assess_audit(FmAssessment *assessment, const FmPopulation *p, GArray *simulated);

/* From masks, points, polygons or a table. `ignored` is NULL-terminated class names, or NULL. */
bool fm_assess_truth(FmAssessment *assessment, const FmPopulation *p, const char *path,
                     const char *const *ignored, GError **error);

/* For those two: makes room for the population's classes and `extra` more, with nothing known. */
void fm_assessment_start(FmAssessment *assessment, const FmPopulation *population, size_t extra);

/* For those two: counts units in the confusion table. */
void fm_assessment_count(FmAssessment *assessment, FmReferenceUnit unit, size_t count);

/* For those two: sets each class's hectares. Pixels may differ in size, so the units' weights must
 * be in proportion to the ground that they stand for. `sample` needs no sizes. */
void fm_assessment_set_hectares(FmAssessment *assessment, FmReferenceSample sample);

void fm_assessment_clear(FmAssessment *assessment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAssessment, fm_assessment_clear)
