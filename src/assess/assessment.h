/* How good the export is: by the audit, or by reference data. */
#pragma once

#include "assess/estimators.h"
#include "assess/population.h"
#include "assess/truth.h"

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
    /* [reference * (classes + 1) + mapped], in units. The last column is for no class. */
    size_t *confusion;
    size_t answered, correct; /* the sum of that table, and of its diagonal */
    size_t passed;            /* not scored: skipped, unusable, or where the export has no item */

    /* Of an audit. */
    size_t by_page;      /* answered with the prediction in sight */
    size_t labels_since; /* given after its last answer */

    /* Of reference data: what lies on items that a person labeled. */
    size_t on_labels, correct_on_labels;
    bool counts_labels; /* whether the figures include that */
} FmAssessment;

/* From the session's audit, or from the `simulated` units, which are FmSampleUnit. The
 * accuracy is unknown if more than a little of the export has no sample, as after `add`. */
void fm_assess_audit(FmAssessment *a, const FmPopulation *p, GArray *simulated);

/* From masks, points, polygons or a table. */
bool fm_assess_truth(FmAssessment *a, const FmPopulation *p, const FmTruthOptions *options,
                     GError **error);

/* The steps of those two. The first makes room for the population's classes and `extra` more. The
 * last leaves out of its strata what a person labeled, if the sample has `known` sizes; and it
 * spoils the units' weights. */
void fm_assessment_start(FmAssessment *a, const FmPopulation *p, size_t extra);
void fm_assessment_count(FmAssessment *a, FmReferenceUnit unit);
void fm_assessment_estimate_accuracy(FmAssessment *a, const FmReferenceSample *sample);
void fm_assessment_estimate_areas(FmAssessment *a, const FmPopulation *p, FmReferenceSample sample);

/* The population's `sizes` less any `others`, by the assessment's classes; for the caller to free.
 */
double *fm_assessment_sizes(const FmAssessment *a, const FmPopulation *p, const double *sizes,
                            const double *others);

void fm_assessment_clear(FmAssessment *a);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmAssessment, fm_assessment_clear)
