/* Compares the export with reference data. Points, polygons and tables are what labels are imported
 * from, so where they lie on a labeled item they are left out.
 *
 * Accuracies are plain ratios. Points, and the rows of a table that leaves items out, are taken as
 * a simple random sample: they give intervals, and areas by post-stratification. Masks and polygons
 * are no sample, and correct the areas only where they lie. Either way, ground of an ignored class
 * keeps the class that it has on the map. */
#include "assess/assessment.h"

#include "assess/pixel_runs.h"
#include "base/sorted.h"
#include "pool/item_geometry.h"
#include "session/labels/answer_history.h"

#include <math.h>

typedef struct {
    FmAssessment *assessment;
    const FmPopulation *population;
    const FmTruth *truth;
    size_t *numbers;    /* the assessment's class for each of the truth's */
    GArray *units;      /* FmReferenceUnit */
    GHashTable *places; /* a unit's draw and classes -> one more than its place in `units` */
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

/* `draw` numbers the sample's points or rows. The pixels of one that have the same classes are one
 * unit, which weighs as many. Whole items are a unit each. */
static void add_to_unit(const Comparison *c, size_t draw, FmReferenceUnit more, double area)
{
    const size_t columns = c->assessment->classes + 1;
    const int64_t key = (int64_t)((draw * columns + more.reference) * columns + more.mapped);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(c->places, &key));
    if (place == 0) {
        place = g_array_append_vals(c->units,
                                    &(FmReferenceUnit){more.mapped, more.reference, 0, 0, 0}, 1)
                    ->len;
        g_hash_table_insert(c->places, g_memdup2(&key, sizeof key), GSIZE_TO_POINTER(place));
    }
    FmReferenceUnit *unit = &g_array_index(c->units, FmReferenceUnit, place - 1);
    const bool of_pixels = c->population->of_pixels;
    unit->count = of_pixels ? 1 : unit->count + 1;
    unit->weight = of_pixels ? unit->weight + (double)more.count : 1;
    unit->area += (area - unit->area * (double)more.count) / unit->weight;
}

/* A point or an item comes as a run too, and has no true class if that is ignored. `area` is the
 * ground that the run stands for. */
static void compare(const Comparison *c, const FmPixelRun *run, size_t draw, double area)
{
    const FmPopulation *p = c->population;
    FmAssessment *a = c->assessment;
    const bool is_labeled = run->mapped.origin == FM_ORIGIN_HUMAN;
    const size_t scored = run->truth >= 0 ? run->length : 0;
    if (!is_labeled && !fm_population_has(p, run->mapped.item)) {
        a->passed += scored;
        return;
    }
    const size_t class = fm_population_class(p, run->mapped.class_id);
    const FmReferenceUnit unit = {class < p->classes ? class : a->classes,
                                  scored ? c->numbers[run->truth] : a->classes,
                                  .count = run->length};
    if (is_labeled) {
        a->on_labels += scored;
        a->correct_on_labels += unit.mapped == unit.reference ? scored : 0;
        if (!a->counts_labels)
            return;
    }
    if (scored)
        fm_assessment_count(a, unit);
    add_to_unit(c, draw, unit, area);
}

static double area_of(const FmPopulation *p, const FmPixelRun *run)
{
    return p->on_map ? fm_population_area(p, run->source, run->x, run->y, run->length) : 0;
}

static void compare_run(void *data, const FmPixelRun *run)
{
    const Comparison *c = data;
    compare(c, run, 0, area_of(c->population, run));
}

/* Each stands for as much ground as any other, whatever the size of the pixel under it. */
static bool compare_points(const Comparison *c, GArray *points, GError **error)
{
    const FmPopulation *p = c->population;
    g_array_sort(points, fm_compare_uint32s); /* by scene, so that each is read once */
    for (size_t i = 0; i < points->len; i++) {
        const FmSitePoint point = g_array_index(points, FmSitePoint, i);
        FmPixelRun run = {.length = 1, .truth = c->truth->site_labels[point.site]};
        if (!fm_class_map_read(&p->map, point.source, (FmRect){point.x, point.y, 1, 1}, 1, 1,
                               &run.mapped, error))
            return false;
        compare(c, &run, point.number,
                p->on_map ? fm_overlaps_share(p->overlaps, point.source, point.x, point.y, 1) : 0);
    }
    return true;
}

/* In a scene, an item weighs as its pixels do. */
static void compare_items(const Comparison *c, const bool *listed)
{
    const FmPopulation *p = c->population;
    for (uint32_t item = 0; item < c->truth->items; item++) {
        if (!listed[item])
            continue;
        const FmFinalLabel *label = &p->finals[item];
        const FmRect middle = fm_pool_item_pixel(p->map.pool, item);
        FmPixelRun run = {fm_pool_item(p->map.pool, item)->source,
                          middle.x,
                          middle.y,
                          1,
                          .mapped = {item, (uint16_t)label->class_id, (uint8_t)label->origin, 0},
                          c->truth->labels[item]};
        const double pixel_area = area_of(p, &run);
        run.length = p->of_pixels ? (uint32_t)fm_pool_item_area(p->map.pool, item) : 1;
        compare(c, &run, p->of_pixels ? item : 0, run.length * pixel_area);
    }
}

/* Marks the items that the truth speaks of. Returns whether any prediction is not among them. */
static bool list_items(const Comparison *c, bool *listed)
{
    const GArray *rows = c->truth->file.rows;
    for (size_t i = 0; i < rows->len; i++)
        listed[g_array_index(rows, FmImportRow, i).item] = true;
    bool is_partial = false;
    for (uint32_t item = 0; item < c->truth->items; item++) {
        const FmOrigin origin = c->population->finals[item].origin;
        listed[item] |= c->truth->labels[item] >= 0;
        is_partial |= !listed[item] && (origin == FM_ORIGIN_PREDICTED || origin == FM_ORIGIN_NONE);
    }
    return is_partial;
}

/* But for any polygons of ignored classes. */
static bool is_of_points(const FmTruth *truth)
{
    for (size_t i = 0; i < truth->sites; i++)
        if (truth->site_labels[i] >= 0 &&
            fm_reference_site(truth->file.reference, (int32_t)i)->has_area)
            return false;
    return truth->file.reference->points != NULL;
}

static bool compare_all(Comparison *c, bool *is_sample, GError **error)
{
    const FmPopulation *p = c->population;
    const FmTruth *truth = c->truth;
    g_autofree bool *listed = g_new0(bool, truth->items);
    const bool by_item = !p->of_pixels || truth->is_table;
    *is_sample = by_item ? list_items(c, listed) : is_of_points(truth);
    if (p->of_pixels && !*is_sample)
        return fm_visit_runs(&p->map, truth, 1, compare_run, c, error);
    if (by_item)
        compare_items(c, listed);
    return by_item || compare_points(c, truth->file.reference->points, error);
}

/* Moves what was compared from its class on the map to its class in the reference. */
static void correct_areas(const Comparison *c)
{
    FmAssessment *a = c->assessment;
    const FmPopulation *p = c->population;
    g_autofree double *sizes = fm_assessment_sizes(a, p, p->mapped, NULL);
    g_autofree double *hectares = fm_assessment_sizes(a, p, p->hectares, NULL);
    for (size_t i = 0; i < c->units->len; i++) {
        const FmReferenceUnit unit = g_array_index(c->units, FmReferenceUnit, i);
        const double size = unit.weight * (double)unit.count;
        sizes[unit.mapped] -= size;
        sizes[unit.reference] += size;
        hectares[unit.mapped] -= size * unit.area / FM_HECTARE;
        hectares[unit.reference] += size * unit.area / FM_HECTARE;
    }
    for (size_t i = 0; i < a->classes; i++) {
        a->per_class[i].share.value = sizes[i] / p->size;
        a->per_class[i].hectares.value = !p->on_map ? NAN : sizes[i] > 0 ? hectares[i] : 0;
    }
}

static void estimate(const Comparison *c, bool is_sample)
{
    FmAssessment *a = c->assessment;
    const FmPopulation *p = c->population;
    FmReferenceSample sample = {a->classes, .units = (FmReferenceUnit *)c->units->data,
                                .count = c->units->len, .is_census = !is_sample};
    fm_assessment_estimate_accuracy(a, &sample);
    a->accuracy.proven = a->accuracy.low; /* the size of this sample was fixed beforehand */
    for (FmReferenceUnit *unit = sample.units; unit < sample.units + sample.count; unit++)
        if (unit->reference == a->classes) /* ignored */
            unit->reference = unit->mapped;
    if (!is_sample) {
        correct_areas(c);
        return;
    }
    g_autofree double *predicted = fm_assessment_sizes(a, p, p->mapped, p->known);
    g_autofree double *known = fm_assessment_sizes(a, p, p->known, NULL);
    sample.mapped = predicted;
    sample.known = known;
    fm_assessment_estimate_areas(a, p, sample);
}

bool fm_assess_truth(FmAssessment *a, const FmPopulation *p, const FmTruthOptions *options,
                     GError **error)
{
    g_auto(FmTruth) truth = {0};
    if (!fm_truth_read(&truth, p->map.pool, NULL, options, error))
        return false;
    g_autofree size_t *numbers = g_new(size_t, truth.names->len);
    g_autoptr(GArray) units = g_array_new(false, false, sizeof(FmReferenceUnit));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Comparison c = {a, p, &truth, numbers, units, places};
    if (!match_classes(&c, truth.names))
        return fm_fail(
            error, FM_ERROR_INPUT,
            "%s: none of its classes, such as '%s', is a class of the session; give the "
            "session's classes the same names, or name a mask's values in a classes.json",
            options->path, (const char *)truth.names->pdata[0]);
    a->counts_labels = p->of_pixels && truth.is_raster;
    bool is_sample;
    if (!compare_all(&c, &is_sample, error))
        return false;
    if (!a->answered)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: all of it lies on items that a person labeled or found unusable, so it "
                       "cannot test the "
                       "predictions; keep some reference data out of the labels",
                       options->path);
    estimate(&c, is_sample);
    return true;
}
