/* The extractor for regions. Each tile's regions are described together with a margin of their
 * surroundings, so that long descriptions are never held for more than a tile per thread. */
#include "base/random.h"
#include "base/shared_progress.h"
#include "features/extractor.h"
#include "features/projection.h"
#include "features/region/description.h"
#include "features/region/statistics.h"
#include "pool/scene_imagery.h"
#include "pool/scene_regions.h"

#include <math.h>

enum {
    CELLS = 64,     /* squares of the scenes that the projection is fitted to */
    CELL_SIDE = 18, /* in units of N */
    MOST_SAMPLED = 4096,
    FEWEST_SAMPLED = 512,
    REGIONS_PER_SAMPLED = 16,
};

/* Over the number of regions, the deviation of the white noise. A small scene has too few
 * independent places to show which faint directions matter. */
static const float SHRINKAGE = 1300, MOST_SHRINKAGE = 0.05F;

typedef struct {
    const FmPool *pool;
    const FmImagery *imagery;
    FmWindow cells[CELLS];
    FmMatrix descriptions[CELLS];
} Sample;

static const FmOutlines *outlines_of(const FmPool *pool, size_t scene)
{
    return fm_pool_source(pool, scene)->regions->outlines;
}

/* The different cells of a fixed grid in which some random regions lie. */
static size_t choose_cells(Sample *sample, FmRandom *random)
{
    const FmPool *pool = sample->pool;
    const uint32_t side = MIN(CELL_SIDE * fm_pool_region_plan(pool)->size, FM_TILE_SIDE);
    g_autofree uint32_t *ids = fm_random_sample(random, fm_pool_size(pool), CELLS);
    size_t count = 0;
    for (size_t i = 0; i < MIN(CELLS, fm_pool_size(pool)); i++) {
        const FmItem *item = fm_pool_item(pool, ids[i]);
        const FmRect cell = {item->x / side * side, item->y / side * side, side, side};
        bool known = false;
        for (const FmWindow *other = sample->cells; other < sample->cells + count; other++)
            known |=
                other->scene == item->source && other->rect.x == cell.x && other->rect.y == cell.y;
        if (!known)
            sample->cells[count++] = (FmWindow){
                item->source, fm_outlines_widen(outlines_of(pool, item->source), cell, 0)};
    }
    return count;
}

static bool describe_cell(void *data, size_t index, G_GNUC_UNUSED size_t end,
                          G_GNUC_UNUSED size_t worker, GError **error)
{
    Sample *sample = data;
    const FmWindow cell = sample->cells[index];
    g_autofree uint32_t *regions = NULL;
    return fm_region_description_compute(sample->imagery, fm_pool_region_plan(sample->pool),
                                         outlines_of(sample->pool, cell.scene), cell,
                                         &sample->descriptions[index], &regions, error);
}

/* Differences between variants (see projection.h) that have this variance in every direction, once
 * the groups have been weighed. They draw the projection towards principal components. */
static FmMatrix white_noise(const FmMatrix *sample, const FmFeatureGroups *layout, float variance)
{
    g_auto(FmMatrix) centred = {.columns = sample->columns};
    fm_matrix_append(&centred, sample);
    g_free(fm_matrix_centre(&centred));
    const FmMatrix noise = fm_matrix_new(sample->columns, sample->columns);
    g_autofree float *scales = fm_feature_groups_scales(layout, &centred, &noise);
    for (size_t j = 0; j < noise.rows; j++)
        fm_matrix_row(&noise, j)[j] = sqrtf(variance * (float)noise.rows) / scales[j];
    return noise;
}

/* The sample is kept sparse. In a dense one a region's nearest neighbours would be those that
 * adjoin it, and the projection would bring out where a region is instead of what it is. */
static bool fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                G_GNUC_UNUSED FmDescribed *known, const FmReporter *reporter, GError **error)
{
    const FmRegionPlan *plan = fm_pool_region_plan(pool);
    if (!plan)
        return fm_fail(error, FM_ERROR_USAGE, "--features region needs --regions");
    g_autoptr(FmSceneImagery) scenes = fm_scene_imagery_new(pool, 0, NULL);
    Sample job = {.pool = pool, .imagery = fm_scene_imagery(scenes)};
    FmRandom random = {options->seed};
    const size_t cells = choose_cells(&job, &random);
    const bool ok = fm_parallel_try(cells, 1, describe_cell, &job, reporter, "sampling", error);
    features->description_size = fm_region_description_size(plan);
    g_auto(FmMatrix) all = {.columns = features->description_size};
    for (size_t i = 0; i < cells; i++) {
        if (ok)
            fm_matrix_append(&all, &job.descriptions[i]);
        fm_matrix_clear(&job.descriptions[i]);
    }
    if (!ok)
        return false;

    const size_t regions = fm_pool_size(pool);
    const size_t wanted = CLAMP(regions / REGIONS_PER_SAMPLED, FEWEST_SAMPLED, MOST_SAMPLED);
    g_autofree uint32_t *picks = fm_random_sample(&random, all.rows, wanted);
    g_auto(FmMatrix) sample = fm_matrix_gather(&all, picks, MIN(wanted, all.rows));
    FmFeatureGroup groups[FM_DESCRIPTION_RUNS];
    const FmFeatureGroups layout = fm_region_description_layout(plan, groups);
    const float share = MIN(SHRINKAGE / (float)regions, MOST_SHRINKAGE);
    g_auto(FmMatrix) noise = white_noise(&sample, &layout, share * share);
    features->projection = fm_projection_discriminant(&sample, &noise, &layout);
    return true;
}

typedef struct {
    size_t scene, index;
} Tile;

typedef struct {
    const FmBatch *batch;
    const FmImagery *imagery;
    const Tile *tiles;
} Job;

static int compare_ids(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool describe_tile(void *data, size_t index, G_GNUC_UNUSED size_t end,
                          G_GNUC_UNUSED size_t worker, GError **error)
{
    const Job *job = data;
    const FmBatch *batch = job->batch;
    const Tile tile = job->tiles[index];
    const FmRegionPlan *plan = fm_pool_region_plan(batch->pool);
    const FmSceneRegions *scene = fm_pool_source(batch->pool, tile.scene)->regions;
    const FmOutlines *outlines = scene->outlines;
    FmRect rect = fm_outlines_widen(outlines, fm_outlines_extent(outlines, tile.index),
                                    MIN(FM_DESCRIPTION_REACH * plan->size, FM_TILE_SIDE / 4));
    /* All tiles see the same pyramid if they start on its coarsest grid. */
    const uint32_t left = rect.x % (1U << (FM_OCTAVES - 1)), up = rect.y % (1U << (FM_OCTAVES - 1));
    rect = (FmRect){rect.x - left, rect.y - up, rect.width + left, rect.height + up};

    g_auto(FmMatrix) descriptions = {0};
    g_autofree uint32_t *regions = NULL;
    if (!fm_region_description_compute(job->imagery, plan, outlines, (FmWindow){tile.scene, rect},
                                       &descriptions, &regions, error))
        return false;
    for (size_t i = 0; i < descriptions.rows; i++) {
        const bool own = regions[i] >= fm_outlines_first(outlines, tile.index) &&
                         regions[i] < fm_outlines_first(outlines, tile.index + 1);
        const uint32_t *id = own ? bsearch(&scene->items[regions[i]], batch->ids, batch->count,
                                           sizeof *id, compare_ids)
                                 : NULL;
        if (id)
            batch->receive(batch->data, (size_t)(id - batch->ids), fm_matrix_row(&descriptions, i));
    }
    return true;
}

static bool describe(const FmFeatures *features, const FmBatch *batch, GError **error)
{
    const FmPool *pool = batch->pool;
    const FmRegionPlan *plan = fm_pool_region_plan(pool);
    if (batch->embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session has region features; leave out --embeddings");
    if (!plan || features->description_size != fm_region_description_size(plan))
        return fm_arrays_damaged(error, FM_STORED_SIZES);

    g_autoptr(GArray) tiles = g_array_new(false, false, sizeof(Tile));
    for (size_t i = 0, last = SIZE_MAX; i < batch->count; i++) {
        const size_t scene = fm_pool_item(pool, batch->ids[i])->source;
        for (size_t t = 0; scene != last && t < fm_outlines_tiles(outlines_of(pool, scene)); t++)
            if (fm_outlines_extent(outlines_of(pool, scene), t).width > 0)
                g_array_append_val(tiles, ((Tile){scene, t}));
        last = scene;
    }
    g_autoptr(FmSceneImagery) scenes = fm_scene_imagery_new(pool, 0, NULL);
    Job job = {batch, fm_scene_imagery(scenes), (const Tile *)(void *)tiles->data};
    return fm_parallel_try(tiles->len, 1, describe_tile, &job, batch->reporter, "features", error);
}

const FmExtractor fm_extractor_region = {.name = "region", .fit = fit, .describe = describe};
