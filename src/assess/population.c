#include "assess/population.h"

#include "assess/pixel_runs.h"
#include "session/item_matching.h"

#include <math.h>

enum {
    GRID_PIXELS = 1 << 22, /* shares are then right to about 0.01% */
};

static void find_cohorts(FmPopulation *p)
{
    const FmLabelState *labels = fm_session_label_state(p->session);
    const size_t items = fm_pool_size(p->map.pool);
    p->cohort = g_new0(uint32_t, items);
    p->cohort_count = 2;
    size_t start = 0, known_items = 0;
    for (size_t number = 1; number <= fm_labels_event_count(labels); number++) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (!start && event->kind == FM_EVENT_SAMPLE && fm_labels_stands(labels, number))
            start = number;
        if (event->kind != FM_EVENT_IMAGERY)
            continue;
        for (size_t item = known_items; start && item < MIN(items, (size_t)event->target); item++)
            p->cohort[item] = (uint32_t)p->cohort_count;
        p->cohort_count += start > 0;
        known_items = (size_t)event->target;
    }
    p->cohorts = g_new0(FmCohort, p->cohort_count);
    if (!start || p->of_pixels)
        return;
    g_autofree bool *answered = g_new(bool, items);
    fm_sample_answered_before(labels, start, answered);
    for (size_t item = 0; item < items; item++)
        p->cohort[item] += answered[item];
}

bool fm_population_has(const FmPopulation *p, uint32_t item)
{
    const FmOrigin origin = item == FM_NO_ITEM ? FM_ORIGIN_UNUSABLE : p->finals[item].origin;
    return origin != FM_ORIGIN_UNUSABLE &&
           (p->of_pixels || origin == FM_ORIGIN_PREDICTED || origin == FM_ORIGIN_NONE);
}

/* For units, and for items that have a class as their answer. */
static void add_size(FmPopulation *p, uint32_t item, size_t class, double size)
{
    p->size += size;
    p->mapped[class] += size;
    if (fm_population_has(p, item)) {
        FmCohort *cohort = &p->cohorts[p->cohort[item]];
        cohort->size += size;
        cohort->mapped[class] += size;
        cohort->strata[fm_population_class(p, p->finals[item].class_id)] += size;
    } else {
        p->known_size += size;
        p->known[class] += size;
    }
}

double fm_population_area(const FmPopulation *p, size_t source, uint32_t x, uint32_t y,
                          uint32_t length)
{
    return fm_ground_area_of_run(p->grounds->pdata[source], x, y, length) *
           fm_overlaps_share(p->overlaps, source, x, y, length);
}

static void count_run(void *data, const FmPixelRun *run)
{
    FmPopulation *p = data;
    if (!fm_population_has(p, run->mapped.item))
        return;
    const size_t class = fm_population_class(p, run->mapped.class_id);
    add_size(p, run->mapped.item, class, run->pixels);
    const double hectares =
        p->on_map ? fm_population_area(p, run->source, run->x, run->y, run->length) / FM_HECTARE
                  : NAN;
    p->on_map = !isnan(hectares);
    p->hectares[class] += hectares;
    if (run->mapped.origin == FM_ORIGIN_HUMAN) {
        p->known[class] += run->pixels;
        p->known_hectares[class] += hectares;
    }
}

static bool count_pixels(FmPopulation *p, bool exact, GError **error)
{
    double total = 0;
    for (size_t source = 0; source < fm_pool_source_count(p->map.pool); source++) {
        const FmSource *scene = fm_pool_source(p->map.pool, source);
        total += (double)scene->width * scene->height;
        g_ptr_array_add(p->grounds, exact ? fm_ground_area_new(scene) : NULL);
    }
    p->on_map = !g_ptr_array_find(p->grounds, NULL, NULL);
    p->map.reader = exact ? fm_reader_new(p->map.pool) : NULL;
    const uint32_t step = (uint32_t)ceil(sqrt(total / GRID_PIXELS));
    if (p->on_map && !(p->overlaps = fm_overlaps_new(&p->map, step, error)))
        return false;
    return fm_visit_runs(&p->map, NULL, exact ? 1 : step, count_run, p, error);
}

bool fm_population_is_of_pixels(const FmPool *pool)
{
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        if (!fm_pool_source(pool, source)->patch)
            return false;
    return true;
}

FmPopulation *fm_population_new(FmSession *session, bool exact, GError **error)
{
    const FmPool *pool = fm_session_pool(session);
    const FmLabelState *labels = fm_session_label_state(session);
    g_autoptr(FmPopulation) p = g_new(FmPopulation, 1);
    *p = (FmPopulation){session,
                        fm_population_is_of_pixels(pool),
                        fm_labels_class_count(labels),
                        .finals = fm_final_labels_of_session(session, NULL),
                        .strikes = fm_strikes_on_copies(labels, pool, pool),
                        .grounds = g_ptr_array_new_with_free_func(g_free)};
    p->map = (FmClassMap){pool, p->finals, .strikes = (const FmObservation *)p->strikes->data,
                          .strike_count = p->strikes->len};
    for (int32_t id = 0; id < FM_MAX_CLASSES; id++)
        p->number[id] = fm_labels_class_index(labels, id);
    find_cohorts(p);
    for (uint32_t item = 0; !p->of_pixels && item < fm_pool_size(pool); item++)
        if (fm_population_has(p, item) || p->finals[item].origin == FM_ORIGIN_HUMAN)
            add_size(p, item, fm_population_class(p, p->finals[item].class_id), 1);
    return !p->of_pixels || count_pixels(p, exact, error) ? g_steal_pointer(&p) : NULL;
}

void fm_population_free(FmPopulation *p)
{
    g_clear_pointer(&p->map.reader, fm_reader_free);
    g_array_unref(p->strikes);
    g_ptr_array_unref(p->grounds);
    fm_overlaps_free(p->overlaps);
    g_free(p->finals);
    g_free(p->cohort);
    g_free(p->cohorts);
    g_free(p);
}

FmMapPixel fm_population_pixel(const FmPopulation *p, const FmSampleUnit *point)
{
    const size_t source = fm_pool_item(p->map.pool, point->item)->source;
    const FmSource *scene = fm_pool_source(p->map.pool, source);
    FmMapPixel pixel;
    if (point->x >= scene->width || point->y >= scene->height ||
        !fm_class_map_read(&p->map, source, (FmRect){point->x, point->y, 1, 1}, 1, 1, &pixel,
                           NULL) ||
        !fm_population_has(p, pixel.item))
        pixel.item = FM_NO_ITEM;
    return pixel;
}
