#include "assess/population.h"

#include "session/item_matching.h"

#include <math.h>

enum {
    GRID_PIXELS = 1 << 22, /* shares are then right to about 0.01% */
    STRIP_PIXELS = 1 << 20,
    READER_BYTES = 256 << 20,
};

static void find_parts(FmPopulation *population)
{
    const FmLabelState *labels = fm_session_label_state(population->session);
    const size_t items = fm_pool_size(fm_session_pool(population->session));
    population->part = g_new0(uint32_t, items);
    population->parts = 2;
    size_t start = 0, known_items = 0;
    for (size_t number = 1; number <= fm_labels_event_count(labels); number++) {
        const FmEvent *event = fm_labels_event(labels, number);
        if (!start && event->kind == FM_EVENT_SAMPLE && fm_labels_stands(labels, number))
            start = number;
        if (event->kind != FM_EVENT_IMAGERY)
            continue;
        for (size_t item = known_items; start && item < MIN(items, (size_t)event->target); item++)
            population->part[item] = (uint32_t)population->parts;
        population->parts += start > 0;
        known_items = (size_t)event->target;
    }
    if (!start || population->of_pixels)
        return;
    g_autofree bool *answered = g_new(bool, items);
    fm_sample_answered_before(labels, start, answered);
    for (size_t item = 0; item < items; item++)
        population->part[item] += answered[item];
}

bool fm_population_has(const FmPopulation *population, uint32_t item)
{
    const FmOrigin origin =
        item == FM_NO_ITEM ? FM_ORIGIN_UNUSABLE : population->finals[item].origin;
    return origin != FM_ORIGIN_UNUSABLE &&
           (population->of_pixels || origin == FM_ORIGIN_PREDICTED || origin == FM_ORIGIN_NONE);
}

static void add_units(FmPopulation *population, uint32_t item, int32_t class_id, double units)
{
    const size_t row = population->part[item] * (population->classes + 1);
    population->size += units;
    population->mapped[row + fm_population_class(population, class_id)] += units;
    population->strata[row + fm_population_class(population, population->finals[item].class_id)] +=
        units;
}

/* Counts a scene's pixels, looking at one in `step` each way. */
static bool count_scene(FmPopulation *population, size_t source, uint32_t step, GError **error)
{
    const FmSource *scene = fm_pool_source(population->map.pool, source);
    FmGroundArea *ground = population->hectares ? fm_ground_area_new(scene) : NULL;
    g_ptr_array_add(population->grounds, ground);
    const uint32_t width = MAX(scene->width / step, 1), rows = MAX(STRIP_PIXELS / width, 1);
    g_autofree FmMapPixel *pixels = g_new(FmMapPixel, (size_t)width * rows);
    for (size_t top = 0; top < scene->height; top += (size_t)rows * step) {
        const FmRect strip = {0, (uint32_t)top, scene->width,
                              (uint32_t)MIN((size_t)rows * step, scene->height - top)};
        const uint32_t height = MAX(strip.height / step, 1);
        const double scale = (double)strip.width * strip.height / width / height;
        if (!fm_class_map_read(&population->map, source, strip, width, height, pixels, error))
            return false;
        for (uint32_t y = 0; y < height; y++) {
            const FmMapPixel *row = pixels + (size_t)y * width;
            for (uint32_t x = 0, end = 0; x < width; x = end) {
                while (end < width && row[end].item == row[x].item &&
                       row[end].class_id == row[x].class_id)
                    end++;
                if (!fm_population_has(population, row[x].item))
                    continue;
                add_units(population, row[x].item, row[x].class_id, (end - x) * scale);
                if (population->hectares)
                    population->hectares[fm_population_class(population, row[x].class_id)] +=
                        fm_ground_area_of_run(ground, x, strip.y + y, end - x) / 1e4;
            }
        }
    }
    return true;
}

static bool count_pixels(FmPopulation *population, bool exact, GError **error)
{
    const FmPool *pool = population->map.pool;
    population->map.reader = exact ? fm_reader_new(pool, READER_BYTES) : NULL;
    population->hectares = exact ? g_new0(double, population->classes + 1) : NULL;
    double total = 0;
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        total += (double)fm_pool_source(pool, source)->width * fm_pool_source(pool, source)->height;
    const uint32_t step = exact ? 1 : (uint32_t)ceil(sqrt(total / GRID_PIXELS));
    for (size_t source = 0; source < fm_pool_source_count(pool); source++)
        if (!count_scene(population, source, step, error))
            return false;
    for (size_t i = 0; population->hectares && i <= population->classes; i++)
        if (isnan(population->hectares[i]))
            g_clear_pointer(&population->hectares, g_free);
    return true;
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
    find_parts(p);
    p->mapped = g_new0(double, p->parts *(p->classes + 1));
    p->strata = g_new0(double, p->parts *(p->classes + 1));
    p->known = g_new0(double, p->classes + 1);
    for (uint32_t item = 0; !p->of_pixels && item < fm_pool_size(pool); item++) {
        const bool is_known = p->finals[item].origin == FM_ORIGIN_HUMAN;
        if (fm_population_has(p, item))
            add_units(p, item, p->finals[item].class_id, 1);
        p->known[fm_population_class(p, p->finals[item].class_id)] += is_known;
        p->known_size += is_known;
    }
    p->size += p->known_size;
    return !p->of_pixels || count_pixels(p, exact, error) ? g_steal_pointer(&p) : NULL;
}

void fm_population_free(FmPopulation *population)
{
    g_clear_pointer(&population->map.reader, fm_reader_free);
    g_array_unref(population->strikes);
    g_ptr_array_unref(population->grounds);
    g_free(population->finals);
    g_free(population->part);
    g_free(population->mapped);
    g_free(population->strata);
    g_free(population->known);
    g_free(population->hectares);
    g_free(population);
}

double fm_population_mapped(const FmPopulation *population, size_t class)
{
    double size = 0;
    for (size_t part = 0; part < population->parts; part++)
        size += population->mapped[part * (population->classes + 1) + class];
    return size;
}

double fm_population_part_size(const FmPopulation *population, size_t part)
{
    double size = 0;
    for (size_t class = 0; class <= population->classes; class ++)
        size += population->mapped[part * (population->classes + 1) + class];
    return size;
}

FmMapPixel fm_population_pixel(const FmPopulation *population, const FmSampleUnit *point)
{
    const size_t source = fm_pool_item(population->map.pool, point->item)->source;
    const FmSource *scene = fm_pool_source(population->map.pool, source);
    FmMapPixel pixel;
    if (point->x >= scene->width || point->y >= scene->height ||
        !fm_class_map_read(&population->map, source, (FmRect){point->x, point->y, 1, 1}, 1, 1,
                           &pixel, NULL) ||
        !fm_population_has(population, pixel.item))
        pixel.item = FM_NO_ITEM;
    return pixel;
}
