/* Compares the export with reference data, unit by unit. Points, polygons and tables are what
 * labels are imported from, so where they lie on a labeled item they are left out. */
#include "assess/assessment.h"

#include "assess/pixel_runs.h"
#include "session/labels/answer_history.h"

typedef struct {
    FmAssessment *assessment;
    const FmPopulation *population;
    size_t *numbers; /* the assessment's class for each of the truth's */
    double *areas;   /* laid out as the confusion table */
} Comparison;

/* A class goes by any name that it has had. One that the session lacks is added. Returns whether
 * the session has any of them. */
static bool match_classes(const Comparison *c, const GPtrArray *names)
{
    const FmPopulation *p = c->population;
    g_autoptr(FmHistory) history = fm_history_new(fm_session_label_state(p->session));
    size_t extra = 0;
    for (size_t i = 0; i < names->len; i++) {
        c->numbers[i] = fm_population_class(p, fm_history_find_class(history, names->pdata[i]));
        c->numbers[i] += c->numbers[i] == p->classes ? extra++ : 0;
    }
    fm_assessment_start(c->assessment, p, extra);
    for (size_t i = 0; i < names->len; i++)
        if (c->numbers[i] >= p->classes)
            c->assessment->per_class[c->numbers[i]].name = g_intern_string(names->pdata[i]);
    return extra < names->len;
}

/* A whole item comes as a run of one. */
static void count_run(void *data, const FmPixelRun *run)
{
    const Comparison *c = data;
    const FmPopulation *p = c->population;
    FmAssessment *a = c->assessment;
    const size_t class = fm_population_class(p, run->mapped.class_id);
    const FmReferenceUnit unit = {class < p->classes ? class : a->classes, c->numbers[run->truth],
                                  .count = run->length};
    if (run->mapped.origin == FM_ORIGIN_HUMAN) {
        a->on_labels += unit.count;
        a->correct_on_labels += unit.mapped == unit.reference ? unit.count : 0;
        if (!a->counts_labels)
            return;
    }
    fm_assessment_count(a, unit);
    if (p->on_map)
        c->areas[unit.reference * (a->classes + 1) + unit.mapped] +=
            fm_population_area(p, run->source, run->x, run->y, run->length);
}

static void estimate(const Comparison *c, bool is_census)
{
    FmAssessment *a = c->assessment;
    const FmPopulation *p = c->population;
    const size_t columns = a->classes + 1;
    g_autofree double *compared = g_new0(double, columns);
    g_autoptr(GArray) units = g_array_new(false, false, sizeof(FmReferenceUnit));
    for (size_t cell = 0; cell < a->classes * columns; cell++) {
        const size_t count = a->confusion[cell];
        const FmReferenceUnit unit = {cell % columns, cell / columns, 1, count,
                                      c->areas[cell] / (double)count};
        compared[unit.mapped] += (double)count;
        if (count > 0)
            g_array_append_val(units, unit);
    }
    g_autofree double *sizes = g_memdup2(compared, columns * sizeof *sizes);
    if (!a->counts_labels) {
        memcpy(sizes, p->mapped, p->classes * sizeof *sizes);
        sizes[a->classes] = p->mapped[p->classes];
    }
    const FmReferenceSample sample = {a->classes, compared, .units = (FmReferenceUnit *)units->data,
                                      .count = units->len, .is_census = is_census};
    fm_assessment_estimate(a, p, sample, sizes);
    a->accuracy.proven = a->accuracy.low; /* the size of this sample was fixed beforehand */
}

bool fm_assess_truth(FmAssessment *a, const FmPopulation *p, const FmTruthOptions *options,
                     GError **error)
{
    g_auto(FmTruth) truth = {0};
    if (!fm_truth_read(&truth, p->map.pool, NULL, options, error))
        return false;
    g_autofree size_t *numbers = g_new(size_t, truth.names->len);
    Comparison c = {a, p, numbers, NULL};
    if (!match_classes(&c, truth.names))
        return fm_fail(
            error, FM_ERROR_INPUT,
            "%s: none of its classes, such as '%s', is a class of the session; give the "
            "session's classes the same names, or name a mask's values in a classes.json",
            options->path, (const char *)truth.names->pdata[0]);
    g_autofree double *areas = g_new0(double, (a->classes + 1) * a->classes);
    c.areas = areas;
    a->counts_labels = p->of_pixels && truth.is_raster;
    if (p->of_pixels && !fm_visit_runs(&p->map, &truth, 1, count_run, &c, error))
        return false;
    for (uint32_t item = 0; !p->of_pixels && item < truth.items; item++) {
        const FmFinalLabel *label = &p->finals[item];
        const FmMapPixel mapped = {item, (uint16_t)label->class_id, (uint8_t)label->origin, 0};
        if (truth.labels[item] >= 0 && label->origin != FM_ORIGIN_UNUSABLE)
            count_run(&c,
                      &(FmPixelRun){.length = 1, .mapped = mapped, .truth = truth.labels[item]});
    }
    if (!a->answered)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: all of it lies on items that a person labeled, so it cannot test the "
                       "predictions; keep some reference data out of the labels",
                       options->path);
    /* Separate points or items get intervals, as a random sample would. Whole areas get none. */
    estimate(&c, p->of_pixels ? a->counts_labels || a->answered > truth.sites
                              : (double)a->answered >= p->size - p->known_size);
    return true;
}
