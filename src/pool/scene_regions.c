/* Besides the plan's, the arrays are:
 *
 *     pool.regions.outlines   the stored form of each tile, scene by scene
 *     pool.regions.tiles      uint32: the bytes in each
 */
#include "pool/scene_regions.h"

#include "base/parallel.h"
#include "pool/pool_private.h"

#include <stdlib.h>

enum {
    ITEMS_PER_TASK = 4096
};

static const char OUTLINES[] = FM_OUTLINES_ARRAY, TILES[] = "pool.regions.tiles";

typedef struct {
    const FmSceneRegions *regions;
    FmRegionShape *shapes;
    FmItem *items; /* by region; while they are placed, `hash` rates the best run so far */
} Measurement;

static FmRegionShape *shape_of(const Measurement *measurement, uint32_t region)
{
    return &measurement->shapes[measurement->regions->items[region] - measurement->regions->first];
}

static void measure_run(void *data, uint32_t region, FmRect run)
{
    FmRegionShape *shape = shape_of(data, region);
    FmRect *box = &shape->box;
    if (shape->area == 0)
        *box = run;
    const uint32_t right = MAX(box->x + box->width, run.x + run.width);
    box->x = MIN(box->x, run.x);
    box->width = right - box->x;
    box->height = run.y + 1 - box->y; /* runs come from the top down */
    shape->area += run.width;
}

/* A region is named by the middle of a run that is long, and far from its top and bottom. */
static void place_item(void *data, uint32_t region, FmRect run)
{
    const Measurement *measurement = data;
    const FmRect box = shape_of(measurement, region)->box;
    const uint64_t rating =
        (uint64_t)run.width * MIN(run.y + 1 - box.y, box.y + box.height - run.y);
    FmItem *item = &measurement->items[region];
    if (rating > item->hash)
        *item = (FmItem){.hash = rating, .x = run.x + run.width / 2, .y = run.y};
}

static void measure_tiles(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Measurement *measurement = data;
    for (size_t tile = begin; tile < end; tile++) {
        fm_outlines_each_run(measurement->regions->outlines, tile, measure_run, data);
        if (measurement->items)
            fm_outlines_each_run(measurement->regions->outlines, tile, place_item, data);
    }
}

/* Returns the shapes and, unless it is NULL, sets the places of `items`. */
static FmRegionShape *measure(const FmSceneRegions *regions, FmItem *items)
{
    FmRegionShape *shapes = g_new0(FmRegionShape, fm_outlines_count(regions->outlines));
    fm_parallel_for(fm_outlines_tiles(regions->outlines), 1, measure_tiles,
                    &(Measurement){regions, shapes, items});
    return shapes;
}

const FmRegionShape *fm_scene_regions_shape(const FmSceneRegions *regions, size_t id)
{
    FmRegionShape **shapes = &((FmSceneRegions *)regions)->shapes;
    if (g_once_init_enter(shapes))
        g_once_init_leave(shapes, measure(regions, NULL));
    return &(*shapes)[id - regions->first];
}

typedef struct {
    const FmOutlines *outlines;
    const FmItem *items; /* in reading order */
    uint32_t *found;     /* by item: the region at its pixel */
} Lookup;

static void look_up(void *data, size_t begin, size_t stop, G_GNUC_UNUSED size_t worker)
{
    const Lookup *lookup = data;
    const FmItem *items = lookup->items;
    uint32_t columns[ITEMS_PER_TASK];
    for (size_t first = begin, end = begin; first < stop; first = end) {
        for (; end < stop && items[end].y == items[first].y; end++)
            columns[end - first] = items[end].x;
        fm_outlines_at(lookup->outlines, items[first].y, columns, end - first,
                       lookup->found + first);
    }
}

/* Finds each item's region by its pixel. Returns whether items and regions are one to one. */
static bool link_items(FmSceneRegions *regions, const FmItem *items, size_t count)
{
    if (count != fm_outlines_count(regions->outlines))
        return false;
    memset(regions->items, 0xFF, count * sizeof *regions->items);
    g_autofree uint32_t *found = g_new(uint32_t, count);
    fm_parallel_for(count, ITEMS_PER_TASK, look_up, &(Lookup){regions->outlines, items, found});
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t region = found[i];
        if (region == FM_NO_REGION || regions->items[region] != FM_NO_REGION)
            return false;
        regions->items[region] = regions->first + i;
    }
    return true;
}

static FmSceneRegions *wrap(FmOutlines *outlines, size_t first)
{
    FmSceneRegions *regions = g_new(FmSceneRegions, 1);
    *regions = (FmSceneRegions){outlines, (uint32_t)first,
                                g_new(uint32_t, fm_outlines_count(outlines)), NULL};
    return regions;
}

FmSceneRegions *fm_scene_regions_new(FmOutlines *outlines, uint32_t source, GArray *items)
{
    FmSceneRegions *regions = wrap(outlines, items->len);
    const uint32_t count = fm_outlines_count(outlines);
    for (uint32_t i = 0; i < count; i++)
        regions->items[i] = regions->first + i;
    g_autofree FmItem *own = g_new0(FmItem, count);
    g_free(measure(regions, own));
    for (uint32_t i = 0; i < count; i++)
        own[i] = (FmItem){.source = source, .x = own[i].x, .y = own[i].y};
    qsort(own, count, sizeof *own, fm_item_compare_places);
    link_items(regions, own, count);
    g_array_append_vals(items, own, count);
    return regions;
}

void fm_scene_regions_free(FmSceneRegions *regions)
{
    if (!regions)
        return;
    fm_outlines_free(regions->outlines);
    g_free(regions->items);
    g_free(regions->shapes);
    g_free(regions);
}

const FmRegionPlan *fm_pool_region_plan(const FmPool *pool)
{
    return pool->plan.size ? &pool->plan : NULL;
}

void fm_regions_save(const FmPool *pool, FmNamedArrays *arrays)
{
    if (!fm_pool_region_plan(pool))
        return;
    fm_region_plan_save(&pool->plan, arrays);
    GString *all = g_string_new(NULL);
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const FmOutlines *outlines = fm_pool_source(pool, i)->regions->outlines;
        for (size_t tile = 0; tile < fm_outlines_tiles(outlines); tile++) {
            size_t size;
            const char *bytes = g_bytes_get_data(fm_outlines_get(outlines, tile), &size);
            g_string_append_len(all, bytes, (gssize)size);
            g_array_append_vals(sizes, &(uint32_t){(uint32_t)size}, 1);
        }
    }
    fm_arrays_copy(arrays, TILES, sizes->data, sizes->len * sizeof(uint32_t));
    const size_t size = all->len;
    fm_arrays_give(arrays, OUTLINES, g_string_free(all, false), size);
}

typedef struct {
    GBytes *bytes;
    const uint32_t *sizes;
    size_t tiles, tile, used; /* how many there are; the next one, and the bytes before it */
} StoredTiles;

static FmOutlines *take_outlines(StoredTiles *stored, const FmSource *source, GError **error)
{
    g_autoptr(FmOutlines) outlines = fm_outlines_new(source->width, source->height);
    for (size_t i = 0; i < fm_outlines_tiles(outlines); i++) {
        if (stored->tile == stored->tiles ||
            stored->sizes[stored->tile] > g_bytes_get_size(stored->bytes) - stored->used) {
            fm_arrays_damaged(error, TILES);
            return NULL;
        }
        const size_t size = stored->sizes[stored->tile++];
        g_autoptr(GBytes) tile = g_bytes_new_from_bytes(stored->bytes, stored->used, size);
        stored->used += size;
        if (!fm_outlines_set(outlines, i, tile, error))
            return NULL;
    }
    return g_steal_pointer(&outlines);
}

bool fm_regions_load(FmPool *pool, FmNamedArrays *arrays, GError **error)
{
    if (!fm_arrays_has(arrays, OUTLINES))
        return true;
    const size_t size = fm_arrays_size(arrays, OUTLINES);
    const size_t tiles = fm_arrays_size(arrays, TILES) / sizeof(uint32_t);
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(fm_arrays_take(arrays, OUTLINES, size, 1, NULL), size);
    g_autofree uint32_t *sizes = fm_arrays_take(arrays, TILES, tiles, sizeof *sizes, error);
    if (!sizes || !fm_region_plan_load(&pool->plan, arrays, fm_pool_bands(pool), error))
        return false;

    StoredTiles stored = {.bytes = bytes, .sizes = sizes, .tiles = tiles};
    for (size_t i = 0, first, end; i < fm_pool_source_count(pool); i++) {
        FmSource *source = &g_array_index(pool->sources, FmSource, i);
        FmOutlines *outlines = take_outlines(&stored, source, error);
        if (!outlines)
            return false;
        fm_pool_source_items(pool, i, &first, &end);
        source->regions = wrap(outlines, first);
        if (!source->patch || !link_items(source->regions, fm_pool_item(pool, first), end - first))
            return fm_arrays_damaged(error, OUTLINES);
    }
    return true;
}
