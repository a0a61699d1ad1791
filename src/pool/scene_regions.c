/* Besides the plan's, the arrays are:
 *
 *     pool.regions.outlines   the stored form of each tile, scene by scene
 *     pool.regions.tiles      uint32: the bytes in each
 *     pool.regions.numbers    in a large pool, uint32: each item's region in its scene
 */
#include "pool/scene_regions.h"

#include "base/parallel.h"
#include "base/shared_progress.h"
#include "pool/serialize.h"

#include <stdlib.h>

enum {
    ITEMS_PER_TASK = 4096
};

static const char OUTLINES[] = FM_OUTLINES_ARRAY, TILES[] = "pool.regions.tiles";
static const char NUMBERS[] = "pool.regions.numbers";

typedef struct {
    const FmOutlines *outlines;
    FmItem *items; /* by region; `hash` rates the best run so far */
} Placement;

/* A region is named by the middle of a run that is long, and far from its top and bottom. */
static void place_item(void *data, uint32_t region, FmRect run)
{
    const Placement *placement = data;
    const FmRect box = fm_outlines_shape(placement->outlines, region)->box;
    const uint64_t rating =
        (uint64_t)run.width * MIN(run.y + 1 - box.y, box.y + box.height - run.y);
    FmItem *item = &placement->items[region];
    if (rating > item->hash)
        *item = (FmItem){.hash = rating, .x = run.x + run.width / 2, .y = run.y};
}

static void place_items(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Placement *placement = data;
    for (size_t tile = begin; tile < end; tile++)
        fm_outlines_each_run(placement->outlines, tile, place_item, data);
}

const FmRegionShape *fm_scene_regions_shape(const FmSceneRegions *regions, size_t id)
{
    return fm_outlines_shape(regions->outlines, regions->numbers[id - regions->first]);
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

/* Takes each item's region from `numbers`, or without those finds it by its pixel. Returns whether
 * items and regions are one to one. */
static bool link_items(FmSceneRegions *regions, const FmItem *items, const uint32_t *numbers,
                       size_t count)
{
    if (count != fm_outlines_count(regions->outlines))
        return false;
    regions->items = g_new(uint32_t, count);
    regions->numbers = g_new(uint32_t, count);
    memset(regions->items, 0xFF, count * sizeof *regions->items);
    if (numbers)
        memcpy(regions->numbers, numbers, count * sizeof *numbers);
    else
        fm_parallel_for(count, ITEMS_PER_TASK, look_up,
                        &(Lookup){regions->outlines, items, regions->numbers});
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t region = regions->numbers[i];
        if (region >= count || regions->items[region] != FM_NO_REGION)
            return false;
        regions->items[region] = regions->first + i;
    }
    return true;
}

static FmSceneRegions *wrap(FmOutlines *outlines, size_t first)
{
    return g_memdup2(&(FmSceneRegions){.outlines = outlines, .first = (uint32_t)first},
                     sizeof(FmSceneRegions));
}

FmSceneRegions *fm_scene_regions_new(FmOutlines *outlines, uint32_t source, GArray *items)
{
    FmSceneRegions *regions = wrap(outlines, items->len);
    const uint32_t count = fm_outlines_count(outlines);
    g_autofree FmItem *own = g_new0(FmItem, count);
    fm_parallel_for(fm_outlines_tiles(outlines), 1, place_items, &(Placement){outlines, own});
    for (uint32_t i = 0; i < count; i++)
        own[i] = (FmItem){.source = source, .x = own[i].x, .y = own[i].y};
    qsort(own, count, sizeof *own, fm_item_compare_places);
    link_items(regions, own, NULL, count);
    g_array_append_vals(items, own, count);
    return regions;
}

void fm_scene_regions_free(FmSceneRegions *regions)
{
    if (!regions)
        return;
    fm_outlines_free(regions->outlines);
    g_free(regions->items);
    g_free(regions->numbers);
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
    GArray *all = g_array_new(false, false, 1);
    GArray *sizes = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < fm_pool_source_count(pool); i++) {
        const FmSceneRegions *regions = fm_pool_source(pool, i)->regions;
        const FmOutlines *outlines = regions->outlines;
        g_array_append_vals(numbers, regions->numbers, fm_outlines_count(outlines));
        for (size_t tile = 0; tile < fm_outlines_tiles(outlines); tile++) {
            size_t size;
            const char *bytes = g_bytes_get_data(fm_outlines_get(outlines, tile), &size);
            g_array_append_vals(all, bytes, (guint)size);
            g_array_append_vals(sizes, &(uint32_t){(uint32_t)size}, 1);
        }
    }
    fm_arrays_give_array(arrays, TILES, sizes);
    fm_arrays_give_array(arrays, OUTLINES, all);
    if (numbers->len >= FM_LARGE_POOL)
        fm_arrays_give_array(arrays, NUMBERS, g_steal_pointer(&numbers));
}

typedef struct {
    const FmPool *pool;
    GBytes **tiles;     /* the stored forms, of all scenes */
    size_t *first_tile; /* by scene */
    uint32_t *numbers;  /* by item, or NULL */
} StoredScenes;

typedef struct {
    FmOutlines *outlines;
    GBytes **tiles;
} StoredScene;

static bool load_tile(void *data, size_t tile, G_GNUC_UNUSED size_t end,
                      G_GNUC_UNUSED size_t worker, GError **error)
{
    const StoredScene *scene = data;
    return fm_outlines_set(scene->outlines, tile, scene->tiles[tile], error);
}

static bool load_scene(void *data, size_t scene, G_GNUC_UNUSED size_t next,
                       G_GNUC_UNUSED size_t worker, GError **error)
{
    const StoredScenes *stored = data;
    const FmSource *source = fm_pool_source(stored->pool, scene);
    FmOutlines *outlines = source->regions->outlines;
    size_t first, end;
    fm_pool_source_items(stored->pool, scene, &first, &end);
    source->regions->first = (uint32_t)first;
    return fm_parallel_try(fm_outlines_tiles(outlines), 1, load_tile,
                           &(StoredScene){outlines, stored->tiles + stored->first_tile[scene]},
                           NULL, NULL, error) &&
           ((source->patch &&
             link_items(source->regions, fm_pool_item(stored->pool, first),
                        stored->numbers ? stored->numbers + first : NULL, end - first)) ||
            fm_arrays_damaged(error, OUTLINES));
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
    g_autofree uint32_t *numbers = NULL;
    if (fm_arrays_has(arrays, NUMBERS) &&
        !(numbers = fm_arrays_take(arrays, NUMBERS, fm_pool_size(pool), sizeof *numbers, error)))
        return false;

    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0, used = 0; i < tiles && sizes[i] <= size - used; used += sizes[i++])
        g_ptr_array_add(forms, g_bytes_new_from_bytes(bytes, used, sizes[i]));
    const size_t scenes = fm_pool_source_count(pool);
    g_autofree size_t *first_tile = g_new0(size_t, scenes + 1);
    for (size_t i = 0; i < scenes; i++) {
        FmSource *source = &g_array_index(pool->sources, FmSource, i);
        source->regions = wrap(fm_outlines_new(source->width, source->height), 0);
        first_tile[i + 1] = first_tile[i] + fm_outlines_tiles(source->regions->outlines);
        if (first_tile[i + 1] > forms->len)
            return fm_arrays_damaged(error, TILES);
    }
    return fm_parallel_try(scenes, 1, load_scene,
                           &(StoredScenes){pool, (GBytes **)forms->pdata, first_tile, numbers},
                           NULL, NULL, error);
}
