#include "features/fitting_sample.h"

#include "base/random.h"
#include "base/sorted.h"
#include "features/inpaint.h"

enum {
    MOST_PATCHES = 256,
    PATCH_BYTES = 128 << 20, /* together, were each as large as the largest */
    /* To read one patch of a scene may take decoding all of it. So where a pool has scenes to
     * spare, the sample comes from only as many as it takes to reach both of these. */
    ENOUGH_SCENES = 32,
    ENOUGH_PATCHES = 1 << 17,
};

static size_t patch_count(const FmPool *pool, size_t source)
{
    size_t first, end;
    fm_pool_source_items(pool, source, &first, &end);
    return fm_pool_source(pool, source)->patch > 0 ? end - first : 0;
}

/* The sample comes from one scene in this many. */
static size_t scene_step(const FmPool *pool)
{
    size_t scenes = 0, patches = 0;
    for (size_t source = 0; source < fm_pool_source_count(pool); source++) {
        const size_t count = patch_count(pool, source);
        scenes += count > 0;
        patches += count;
    }
    return MAX(MIN(scenes / ENOUGH_SCENES, patches / ENOUGH_PATCHES), 1);
}

static GArray *candidates_of(const FmPool *pool)
{
    const size_t step = scene_step(pool);
    GArray *ids = g_array_new(false, false, sizeof(uint32_t));
    for (size_t source = 0, scene = 0; source < fm_pool_source_count(pool); source++) {
        if (patch_count(pool, source) > 0 && scene++ % step != 0)
            continue;
        size_t first, end;
        fm_pool_source_items(pool, source, &first, &end);
        for (uint32_t id = (uint32_t)first; id < end; id++)
            g_array_append_val(ids, id);
    }
    return ids;
}

GArray *fm_sample_draw(const FmPool *pool, size_t most, uint64_t seed)
{
    g_autoptr(GArray) candidates = candidates_of(pool);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    GArray *ids = g_array_new(false, false, sizeof(uint32_t));
    FmRandom random = {seed};
    while (ids->len < most && candidates->len > 0) {
        const guint place = (guint)fm_random_below(&random, candidates->len);
        const uint32_t id = g_array_index(candidates, uint32_t, place);
        g_array_remove_index_fast(candidates, place);
        if (g_hash_table_add(seen, (void *)&fm_pool_item(pool, id)->hash))
            g_array_append_val(ids, id);
    }
    g_array_sort(ids, fm_compare_uint32s);
    return ids;
}

static int compare_areas(const void *a, const void *b)
{
    const FmRect *first = a, *second = b;
    const uint64_t first_area = (uint64_t)first->width * first->height;
    const uint64_t second_area = (uint64_t)second->width * second->height;
    return (first_area > second_area) - (first_area < second_area);
}

void fm_sample_typical_size(const FmPool *pool, const GArray *ids, size_t *width, size_t *height)
{
    g_autoptr(GArray) rects = g_array_sized_new(false, false, sizeof(FmRect), ids->len);
    for (guint i = 0; i < ids->len; i++) {
        const FmRect rect = fm_pool_item_rect(pool, g_array_index(ids, uint32_t, i));
        g_array_append_val(rects, rect);
    }
    g_array_sort(rects, compare_areas);
    *width = g_array_index(rects, FmRect, rects->len / 2).width;
    *height = g_array_index(rects, FmRect, rects->len / 2).height;
    fm_size_limit(width, height, FM_MAX_PATCH_AREA);
}

FmPatch fm_sample_prepare(const FmDescriptorParams *params, const FmPatch *patch, FmArena *arena)
{
    fm_inpaint(patch);
    size_t width = patch->width, height = patch->height;
    fm_size_limit(&width, &height, MAX(params->width * params->height, FM_UNSCALED_PATCH_AREA));
    return fm_patch_resize(arena, patch, width, height);
}

typedef struct {
    const FmDescriptorParams *params;
    FmPatch *patches;
} Keeper;

static void keep_patch(void *data, size_t index, const FmPatch *patch, G_GNUC_UNUSED size_t worker)
{
    g_autoptr(FmArena) arena = fm_arena_new();
    const Keeper *keeper = data;
    FmPatch copy = fm_sample_prepare(keeper->params, patch, arena);
    copy.planes = g_memdup2(copy.planes, copy.width * copy.height * copy.bands * sizeof(float));
    keeper->patches[index] = copy;
}

static size_t largest_area(const FmPool *pool, const GArray *ids)
{
    size_t largest = 1;
    for (guint i = 0; i < ids->len; i++) {
        const FmRect rect = fm_pool_item_rect(pool, g_array_index(ids, uint32_t, i));
        largest = MAX(largest, (size_t)rect.width * rect.height);
    }
    return MIN(largest, FM_MAX_PATCH_AREA);
}

bool fm_patch_sample_read(const FmDescriptorParams *params, const FmPool *pool, const GArray *ids,
                          FmPatchSample *sample, const FmReporter *reporter, GError **error)
{
    const size_t room =
        PATCH_BYTES / (largest_area(pool, ids) * fm_pool_bands(pool) * sizeof(float));
    const size_t count = MIN(MIN(ids->len, MOST_PATCHES), room);
    uint32_t chosen[MOST_PATCHES];
    for (size_t i = 0; i < count; i++)
        chosen[i] = g_array_index(ids, uint32_t, i * ids->len / count);
    *sample = (FmPatchSample){g_new0(FmPatch, count), count};
    return fm_pool_stream(pool, chosen, count, keep_patch, &(Keeper){params, sample->patches},
                          reporter, "sampling", error);
}

void fm_patch_sample_clear(FmPatchSample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        g_free(sample->patches[i].planes);
    g_free(sample->patches);
    *sample = (FmPatchSample){0};
}
