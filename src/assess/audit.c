/* Scores the export as it is now against the audit's answers, whenever those were given. */
#include "assess/assessment.h"

#include <math.h>

/* Up to this share of the export may lack a sample. It widens the intervals by as much. */
static const double most_unsampled = 0.02;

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
                              fm_population_class(p, units[i].label), counts ? units[i].weight : 0};
    }
    return compared;
}

/* Scales the weights in each part to its size. Sets the sizes that they then stand for, and returns
 * that of the parts without a sample. */
static double weigh_parts(const FmPopulation *p, const FmSampleUnit *units,
                          FmReferenceUnit *compared, size_t count, double *mapped)
{
    g_autofree double *sums = g_new0(double, p->parts);
    for (size_t i = 0; i < count; i++)
        sums[p->part[units[i].item]] += compared[i].weight;
    for (size_t i = 0; i < count; i++) {
        const size_t part = p->part[units[i].item];
        compared[i].weight *= sums[part] > 0 ? fm_population_part_size(p, part) / sums[part] : 0;
    }
    double unsampled = 0;
    for (size_t part = 0; part < p->parts; part++)
        for (size_t class = 0; class <= p->classes; class ++)
            *(sums[part] > 0 ? &mapped[class] : &unsampled) +=
                p->mapped[part * (p->classes + 1) + class];
    return unsampled;
}

/* Counts the labels since the last answer. Returns how many were given after an average answer. */
static double count_later_labels(FmAssessment *assessment, const FmPopulation *p, size_t units)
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
            assessment->labels_since = 0;
        } else if (event->kind == FM_EVENT_LABEL && answers > 0 &&
                   event->item < fm_pool_size(p->map.pool) &&
                   fm_labels_in_force(labels, event->item) == number &&
                   !fm_sample_holds_out(labels, event->item)) {
            later += fmin(answers / (double)units, 1);
            assessment->labels_since += in_step == 0;
        }
    }
    return later;
}

void fm_assess_audit(FmAssessment *assessment, const FmPopulation *p, GArray *simulated)
{
    const FmLabelState *labels = fm_session_label_state(p->session);
    g_autoptr(GArray) list = simulated ? g_array_ref(simulated) : fm_sample_units(labels);
    const FmSampleUnit *units = (const FmSampleUnit *)list->data;
    fm_assessment_start(assessment, p, 0);
    g_autofree FmReferenceUnit *compared = compare(p, units, list->len);
    g_autofree double *mapped = g_new0(double, p->classes + 1);
    const FmReferenceSample sample = {p->classes,
                                      mapped,
                                      p->of_pixels ? NULL : p->known,
                                      weigh_parts(p, units, compared, list->len, mapped),
                                      compared,
                                      list->len,
                                      .is_census = false};
    const double total = p->size;
    for (size_t i = 0; i < list->len; i++) {
        const bool passed = compared[i].reference == p->classes;
        assessment->passed += passed;
        assessment->by_page +=
            units[i].event && fm_labels_event(labels, units[i].event)->reason != FM_REASON_AUDIT;
        if (!passed)
            fm_assessment_count(assessment, compared[i], 1);
    }
    const double later = count_later_labels(assessment, p, list->len) / total;
    if (!assessment->answered || sample.unsampled > most_unsampled * total)
        return;

    FmEstimate *accuracy = &assessment->accuracy;
    *accuracy = fm_estimate(&sample, FM_OVERALL_ACCURACY, 0);
    if (!p->of_pixels) {
        /* The estimate takes later labels to have mended their share of the errors that were
         * sampled. They may have mended none, or one each. */
        const double known = p->known_size / total;
        const double errors = (1 - accuracy->low) * (1 + later / fmax(1 - known, 1 / total));
        accuracy->low = fmin(fmax(1 - errors, known), accuracy->value);
        accuracy->high = fmin(accuracy->high + later, 1);
    }
    for (size_t i = 0; i < p->classes; i++) {
        assessment->per_class[i].users = fm_estimate(&sample, FM_USERS_ACCURACY, i);
        assessment->per_class[i].producers = fm_estimate(&sample, FM_PRODUCERS_ACCURACY, i);
        assessment->per_class[i].share = fm_estimate(&sample, FM_AREA_SHARE, i);
    }
    if (!p->hectares)
        return;
    for (size_t i = 0; i < list->len; i++)
        if (compared[i].weight > 0)
            compared[i].weight *= fm_ground_area_of_run(
                p->grounds->pdata[fm_pool_item(p->map.pool, units[i].item)->source], units[i].x,
                units[i].y, 1);
    fm_assessment_set_hectares(assessment, sample);
}
