/* Compares the export with reference data, unit by unit. Points, polygons and tables are what
 * labels are imported from, so where they lie on a labeled item they are left out. */
#include "assess/assessment.h"

#include "assess/truth.h"
#include "session/labels/answer_history.h"

typedef struct {
    FmAssessment *assessment;
    const FmPopulation *population;
    const FmTruth *truth;
    size_t *numbers;  /* the assessment's class for each of the truth's */
    double *hectares; /* laid out as the confusion table */
} Comparison;

/* A class goes by any name that it has had. One that the session lacks is added. */
static bool match_classes(const Comparison *c, const char *path, GError **error)
{
    const FmPopulation *p = c->population;
    const GPtrArray *names = c->truth->pixel_names;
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
    return extra < names->len ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: none of its classes, such as '%s', is a class of the session; give the "
                   "session's classes the same names, or name a mask's values in a classes.json",
                   path, (const char *)names->pdata[0]);
}

static void count(const Comparison *c, int32_t truth, FmMapPixel mapped, size_t units, double area)
{
    FmAssessment *a = c->assessment;
    const size_t class = fm_population_class(c->population, mapped.class_id);
    const FmReferenceUnit unit = {class < c->population->classes ? class : a->classes,
                                  c->numbers[truth], 1};
    if (mapped.origin == FM_ORIGIN_HUMAN) {
        a->on_labels += units;
        a->correct_on_labels += unit.mapped == unit.reference ? units : 0;
    }
    if (mapped.origin != FM_ORIGIN_HUMAN || a->counts_labels) {
        fm_assessment_count(a, unit, units);
        c->hectares[unit.reference * (a->classes + 1) + unit.mapped] += area / 1e4;
    }
}

static bool compare_scene(const Comparison *c, size_t source, GError **error)
{
    const uint32_t width = fm_pool_source(c->population->map.pool, source)->width;
    const FmGroundArea *ground = c->population->grounds->pdata[source];
    g_auto(FmMapRows) rows = {c->population->map, .source = source};
    g_autofree int32_t *strip = g_new(int32_t, width);
    for (uint32_t y = 0; y < fm_pool_source(rows.map.pool, source)->height; y++) {
        const FmMapPixel *row = fm_map_rows_get(&rows, y, error);
        if (row && y == rows.window.y)
            strip = g_renew(int32_t, strip, (size_t)width * rows.window.height);
        if (!row ||
            (y == rows.window.y && !fm_truth_pixels(c->truth, source, rows.window, strip, error)))
            return false;
        const int32_t *truth = strip + (size_t)(y - rows.window.y) * width;
        for (uint32_t x = 0, end = 0; x < width; x = end) {
            while (end < width && truth[end] == truth[x] && row[end].class_id == row[x].class_id &&
                   row[end].origin == row[x].origin)
                end++;
            if (truth[x] >= 0)
                count(c, truth[x], row[x], end - x, fm_ground_area_of_run(ground, x, y, end - x));
        }
    }
    return true;
}

/* Separate points or items get intervals, as a random sample would. Whole areas get none. */
static void estimate(const Comparison *c, bool is_sample)
{
    FmAssessment *a = c->assessment;
    const size_t columns = a->classes + 1;
    g_autofree double *sizes = g_new0(double, columns);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(FmReferenceUnit));
    for (size_t cell = 0; cell < a->classes * columns; cell++) {
        const double units = (double)a->confusion[cell];
        sizes[cell % columns] += units;
        for (size_t i = 0; i < (is_sample ? a->confusion[cell] : units > 0); i++)
            g_array_append_vals(
                list, &(FmReferenceUnit){cell % columns, cell / columns, is_sample ? 1 : units}, 1);
    }
    FmReferenceUnit *units = (FmReferenceUnit *)list->data;
    const FmReferenceSample sample = {a->classes, sizes, .units = units, .count = list->len,
                                      .is_census = !is_sample};
    a->accuracy = fm_estimate(&sample, FM_OVERALL_ACCURACY, 0);
    for (size_t i = 0; i < a->classes; i++) {
        a->per_class[i].users = fm_estimate(&sample, FM_USERS_ACCURACY, i);
        a->per_class[i].producers = fm_estimate(&sample, FM_PRODUCERS_ACCURACY, i);
    }
    for (size_t i = 0; !a->counts_labels && i < a->classes; i++)
        sizes[i] = a->per_class[i].mapped_share * a->size;
    for (size_t i = 0; i < a->classes; i++)
        a->per_class[i].share = fm_estimate(&sample, FM_AREA_SHARE, i);
    for (size_t i = 0; i < list->len; i++) {
        const size_t cell = units[i].reference * columns + units[i].mapped;
        units[i].weight *= c->hectares[cell] / (double)a->confusion[cell];
    }
    if (c->population->hectares)
        fm_assessment_set_hectares(a, sample);
}

bool fm_assess_truth(FmAssessment *assessment, const FmPopulation *p, const char *path,
                     const char *const *ignored, GError **error)
{
    g_auto(FmTruth) truth = {0};
    const FmTruthOptions options = {.path = path, .ignored = ignored, .any_count = true};
    if (!fm_truth_read(&truth, p->map.pool, NULL, &options, error))
        return false;
    g_autofree size_t *numbers = g_new(size_t, truth.pixel_names->len);
    Comparison c = {assessment, p, &truth, numbers, NULL};
    if (!match_classes(&c, path, error))
        return false;
    g_autofree double *hectares = g_new0(double, assessment->classes *(assessment->classes + 1));
    c.hectares = hectares;
    assessment->counts_labels =
        p->of_pixels && truth.reference && fm_reference_site(truth.reference, 0)->code;
    for (size_t source = 0; p->of_pixels && source < fm_pool_source_count(p->map.pool); source++)
        if (!compare_scene(&c, source, error))
            return false;
    for (uint32_t item = 0; !p->of_pixels && item < truth.items; item++) {
        const FmFinalLabel *label = &p->finals[item];
        if (truth.labels[item] >= 0 && label->origin != FM_ORIGIN_UNUSABLE)
            count(&c, truth.labels[item],
                  (FmMapPixel){item, (uint16_t)label->class_id, (uint8_t)label->origin, 0}, 1, 0);
    }
    if (!assessment->answered)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: all of it lies on items that a person labeled, so it cannot test the "
                       "predictions; keep some reference data out of the labels",
                       path);
    estimate(&c, p->of_pixels ? !assessment->counts_labels && assessment->answered <= truth.sites
                              : (double)assessment->answered < p->size - p->known_size);
    return true;
}
