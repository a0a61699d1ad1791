/* Scores the export as it is now against the audit's answers, whenever those were given. */
#include "assess/assessment.h"

#include <math.h>

/* What the export would have at each unit, had it not been drawn. A unit that the population does
 * not stand for gets no weight: a person has labeled it since, or found it unusable. */
static FmReferenceUnit *compare(const FmPopulation *p, const FmSampleUnit *units, size_t count)
{
    const FmLabelState *labels = fm_session_label_state(p->session);
    FmReferenceUnit *compared = g_new(FmReferenceUnit, count);
    g_autofree uint32_t *items = g_new(uint32_t, count);
    g_autofree FmPrediction *predictions = g_new(FmPrediction, count);
    for (size_t i = 0; i < count; i++)
        items[i] = units[i].item;
    if (count && !p->of_pixels)
        fm_model_predict(fm_session_model(p->session), items, count, FM_EFFORT_FINAL, predictions);
    for (size_t i = 0; i < count; i++) {
        int32_t mapped = p->finals[items[i]].class_id;
        bool counts = units[i].is_point == p->of_pixels;
        if (p->of_pixels) {
            const FmMapPixel pixel = fm_population_pixel(p, &units[i]);
            counts &= pixel.item != FM_NO_ITEM;
            mapped = counts ? pixel.class_id : mapped;
        } else if (fm_sample_holds_out(labels, items[i]) || fm_population_has(p, items[i])) {
            mapped = predictions[i].label;
        } else {
            counts = false;
        }
        compared[i] =
            (FmReferenceUnit){fm_population_class(p, mapped),
                              fm_population_class(p, units[i].label) + units[i].of_removed_class,
                              counts ? units[i].weight : 0, 1, 0};
        if (counts && p->on_map)
            compared[i].area = fm_population_area(p, fm_pool_item(p->map.pool, items[i])->source,
                                                  units[i].x, units[i].y, 1);
    }
    return compared;
}

/* Scales the weights in each cohort to its size. Sets the sizes that they then stand for, and
 * returns that of the cohorts without a sample. */
static double weigh_cohorts(const FmPopulation *p, const FmSampleUnit *units,
                            FmReferenceUnit *compared, size_t count, double *mapped)
{
    g_autofree double *sums = g_new0(double, p->cohort_count);
    for (size_t i = 0; i < count; i++)
        sums[p->cohort[units[i].item]] += compared[i].weight;
    for (size_t i = 0; i < count; i++) {
        const size_t cohort = p->cohort[units[i].item];
        compared[i].weight *= sums[cohort] > 0 ? p->cohorts[cohort].size / sums[cohort] : 0;
    }
    double unsampled = 0;
    for (size_t cohort = 0; cohort < p->cohort_count; cohort++)
        for (size_t class = 0; class <= p->classes; class ++)
            *(sums[cohort] > 0 ? &mapped[class] : &unsampled) += p->cohorts[cohort].mapped[class];
    return unsampled;
}

/* Counts the labels since the last answer. Returns how many were given after an average answer. */
static double count_later_labels(FmAssessment *a, const FmPopulation *p, size_t units)
{
    const FmLabelState *labels = fm_session_label_state(p->session);
    double answers = 0, later = 0;
    double in_step = 0; /* an exchange brings answers together with the labels that preceded them */
    for (size_t number = 1; number <= fm_labels_event_count(labels); number++) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (event->group == (int64_t)number) {
            answers += in_step;
            in_step = 0;
        }
        if (event->kind == FM_EVENT_SAMPLE && fm_labels_stands(labels, number)) {
            in_step++;
            a->labels_since = 0;
        } else if (event->kind == FM_EVENT_LABEL && answers > 0 &&
                   event->item < fm_pool_size(p->map.pool) &&
                   fm_labels_in_force(labels, event->item) == number &&
                   !fm_sample_holds_out(labels, event->item)) {
            later += fmin(answers / (double)units, 1);
            a->labels_since += in_step == 0;
        }
    }
    return later;
}

void fm_assess_audit(FmAssessment *a, const FmPopulation *p, GArray *simulated)
{
    const FmLabelState *labels = fm_session_label_state(p->session);
    g_autoptr(GArray) list = simulated ? g_array_ref(simulated) : fm_sample_units(labels);
    const FmSampleUnit *units = (const FmSampleUnit *)list->data;
    fm_assessment_start(a, p, 0);
    g_autofree FmReferenceUnit *compared = compare(p, units, list->len);
    for (size_t i = 0; i < list->len; i++) {
        a->by_page +=
            units[i].event && fm_labels_event(labels, units[i].event)->reason != FM_REASON_AUDIT;
        if (compared[i].reference == p->classes)
            a->passed++;
        else if (units[i].of_removed_class)
            a->answered++;
        else
            fm_assessment_count(a, compared[i]);
    }
    const double later = count_later_labels(a, p, list->len) / p->size;
    FmClassSizes mapped = {0};
    const double unsampled = weigh_cohorts(p, units, compared, list->len, mapped);
    if (!a->answered || unsampled > FM_MOST_UNSAMPLED * p->size)
        return;
    const FmReferenceSample sample = {
        p->classes, mapped,    p->of_pixels ? NULL : p->known,   unsampled,
        compared,   list->len, .has_become_known = !p->of_pixels};
    fm_assessment_estimate_accuracy(a, &sample);
    fm_assessment_estimate_areas(a, p, sample);
    if (p->of_pixels)
        return;

    /* The estimate takes later labels to have mended their share of the errors that were sampled.
     * They may have mended none, or one each. */
    const double known = p->known_size / p->size;
    const double growth = 1 + later / fmax(1 - known, 1 / p->size);
    FmEstimate *e = &a->accuracy;
    e->low = fmin(fmax(1 - (1 - e->low) * growth, known), e->value);
    e->proven = fmin(fmax(1 - (1 - e->proven) * growth, known), e->value);
    e->high = fmin(e->high + later, 1);
}
