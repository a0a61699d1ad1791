#include "assess/assessment.h"

#include <math.h>

void fm_assessment_start(FmAssessment *assessment, const FmPopulation *population, size_t extra)
{
    const FmEstimate unknown = {NAN, NAN, NAN, NAN};
    const size_t classes = population->classes + extra;
    *assessment = (FmAssessment){unknown, classes, g_new(FmClassAssessment, classes),
                                 .size = population->size,
                                 .confusion = g_new0(size_t, classes * (classes + 1))};
    for (size_t i = 0; i < classes; i++) {
        FmClassAssessment *row = &assessment->per_class[i];
        *row = (FmClassAssessment){NULL,    FM_NO_CLASS, 0,       population->hectares ? 0 : NAN,
                                   unknown, unknown,     unknown, unknown};
        if (i >= population->classes)
            continue;
        const FmClass *class = fm_labels_class_at(fm_session_label_state(population->session), i);
        row->name = class->name;
        row->id = class->id;
        row->mapped_share =
            (fm_population_mapped(population, i) + population->known[i]) / population->size;
        row->mapped_hectares = population->hectares ? population->hectares[i] : NAN;
    }
}

void fm_assessment_count(FmAssessment *assessment, FmReferenceUnit unit, size_t count)
{
    assessment->confusion[unit.reference * (assessment->classes + 1) + unit.mapped] += count;
    assessment->answered += count;
    assessment->correct += unit.reference == unit.mapped ? count : 0;
}

void fm_assessment_set_hectares(FmAssessment *assessment, FmReferenceSample sample)
{
    g_autofree double *mapped = g_new0(double, assessment->classes + 1);
    double total = 0;
    for (size_t i = 0; i < assessment->classes; i++)
        total += mapped[i] = assessment->per_class[i].mapped_hectares;
    sample.mapped = mapped;
    sample.unsampled *= total / assessment->size;
    for (size_t i = 0; i < assessment->classes; i++) {
        const FmEstimate e = fm_estimate(&sample, FM_AREA_SHARE, i);
        assessment->per_class[i].hectares =
            (FmEstimate){e.value * total, e.error * total, e.low * total, e.high * total};
    }
}

void fm_assessment_clear(FmAssessment *assessment)
{
    g_clear_pointer(&assessment->per_class, g_free);
    g_clear_pointer(&assessment->confusion, g_free);
}
