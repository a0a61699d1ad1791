#include "assess/assessment.h"

#include <math.h>

void fm_assessment_start(FmAssessment *a, const FmPopulation *p, size_t extra)
{
    const FmEstimate unknown = {NAN, NAN, NAN, NAN, NAN};
    const size_t classes = p->classes + extra;
    *a = (FmAssessment){unknown, classes, g_new(FmClassAssessment, classes),
                        .confusion = g_new0(size_t, classes * (classes + 1))};
    for (size_t i = 0; i < classes; i++) {
        FmClassAssessment *row = &a->per_class[i];
        *row = (FmClassAssessment){NULL,    FM_NO_CLASS, 0,       p->on_map ? 0 : NAN,
                                   unknown, unknown,     unknown, unknown};
        if (i >= p->classes)
            continue;
        const FmClass *class = fm_labels_class_at(fm_session_label_state(p->session), i);
        row->name = class->name;
        row->id = class->id;
        row->mapped_share = p->mapped[i] / p->size;
        row->mapped_hectares += p->hectares[i];
    }
}

void fm_assessment_count(FmAssessment *a, FmReferenceUnit unit)
{
    a->confusion[unit.reference * (a->classes + 1) + unit.mapped] += unit.count;
    a->answered += unit.count;
    a->correct += unit.reference == unit.mapped ? unit.count : 0;
}

void fm_assessment_estimate_accuracy(FmAssessment *a, const FmReferenceSample *sample)
{
    a->accuracy = fm_estimate(sample, FM_OVERALL_ACCURACY, 0);
    for (size_t i = 0; i < a->classes; i++) {
        a->per_class[i].users = fm_estimate(sample, FM_USERS_ACCURACY, i);
        a->per_class[i].producers = fm_estimate(sample, FM_PRODUCERS_ACCURACY, i);
    }
}

double *fm_assessment_sizes(const FmAssessment *a, const FmPopulation *p, const double *sizes,
                            const double *others)
{
    double *rest = g_new0(double, a->classes + 1);
    for (size_t i = 0; i <= p->classes; i++)
        rest[i < p->classes ? i : a->classes] = sizes[i] - (others ? others[i] : 0);
    return rest;
}

void fm_assessment_estimate_areas(FmAssessment *a, const FmPopulation *p, FmReferenceSample sample)
{
    /* Ground does not go away because a point on it got no answer. Its stratum speaks for it. */
    for (size_t i = 0; p->of_pixels && i < sample.count; i++)
        sample.units[i].weight *= sample.units[i].reference != a->classes;
    for (size_t i = 0; i < a->classes; i++)
        a->per_class[i].share = fm_estimate(&sample, FM_AREA_SHARE, i);
    if (!p->on_map)
        return;

    /* Pixels may differ in size, so for hectares each unit weighs as its ground does. */
    const double *labeled = sample.known ? p->known_hectares : NULL;
    g_autofree double *strata = fm_assessment_sizes(a, p, p->hectares, labeled);
    g_autofree double *known = labeled ? fm_assessment_sizes(a, p, labeled, NULL) : NULL;
    double total = 0;
    for (size_t i = 0; i <= p->classes; i++)
        total += p->hectares[i];
    sample.mapped = strata;
    sample.known = known;
    sample.unsampled *= total / p->size;
    for (size_t i = 0; i < sample.count; i++)
        sample.units[i].weight *= sample.units[i].area;
    for (size_t i = 0; i < a->classes; i++) {
        const FmEstimate e = fm_estimate(&sample, FM_AREA_SHARE, i);
        a->per_class[i].hectares =
            (FmEstimate){e.value * total, e.error * total, e.low * total, e.high * total, NAN};
    }
}

void fm_assessment_clear(FmAssessment *a)
{
    g_clear_pointer(&a->per_class, g_free);
    g_clear_pointer(&a->confusion, g_free);
}
