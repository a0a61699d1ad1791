/* The extractors that run a descriptor (descriptor.h) on each patch, on all cores and in bounded
 * memory. Fitting goes from few items to many: a few patches give the descriptor and its
 * parameters, which are the state, and a larger sample gives the projection. The stored arrays:
 *
 *   features.mix       components x bands
 *   features.filters   the dictionaries, one below the other, for a descriptor that has them
 *   features.ink_side  int32: 1 or -1, unless it is 0 */
#include "base/limits.h"
#include "features/band_components.h"
#include "features/extractor.h"
#include "features/fitting_sample.h"
#include "features/glyph/foreground.h"
#include "features/projection.h"
#include "linalg/vector.h"

enum {
    SAMPLE_SIZE = 4096,
    MOST_AUGMENTED = 1024, /* items of the sample that also give a pair of variants */
};

static const char MIX[] = "features.mix", FILTERS[] = "features.filters";
static const char INK_SIDE[] = "features.ink_side";

/* Far above what a fit gives, and low enough that nothing computed from them overflows. */
static const float LARGEST_MIX = 4, LARGEST_FILTER = 1e9F;

typedef struct {
    const FmFeatures *features;
    const FmBatch *batch;
    FmMatrix differences; /* between variants, for items evenly spread over the batch; or empty */
    GPtrArray *arenas;    /* one per worker */
} Job;

static const float *describe_patch(const FmFeatures *features, const FmPatch *patch, FmArena *arena)
{
    float *description = fm_arena_take(arena, features->description_size);
    features->extractor->descriptor->describe(features->state, patch, arena, description);
    return description;
}

static void visit_patch(void *data, size_t index, const FmPatch *patch, size_t worker)
{
    const Job *job = data;
    FmArena *arena = job->arenas->pdata[worker];
    fm_arena_reset(arena);
    const FmPatch ready = fm_sample_prepare(job->features->state, patch, arena);
    job->batch->receive(job->batch->data, index, describe_patch(job->features, &ready, arena));

    const size_t pairs = job->differences.rows, pair = index * pairs / job->batch->count;
    if (pair == (index + 1) * pairs / job->batch->count)
        return;
    for (size_t side = 0; side < 2; side++) {
        const FmPatch variant =
            job->features->extractor->descriptor->augment(&ready, 2 * pair + side, arena);
        fm_add_scaled(fm_matrix_row(&job->differences, pair),
                      describe_patch(job->features, &variant, arena), side ? -1 : 1,
                      job->differences.columns);
    }
}

static bool run(const FmFeatures *features, const FmBatch *batch, FmMatrix differences,
                const char *stage, GError **error)
{
    g_autoptr(GPtrArray) arenas = fm_arenas_per_worker();
    Job job = {features, batch, differences, arenas};
    return batch->count == 0 || fm_pool_stream(batch->pool, batch->ids, batch->count, visit_patch,
                                               &job, batch->reporter, stage, error);
}

static bool describe(const FmFeatures *features, const FmBatch *batch, GError **error)
{
    const size_t bands = ((const FmDescriptorParams *)features->state)->mix.columns;
    if (batch->embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session uses %s features, not embeddings; leave out --embeddings",
                       features->extractor->name);
    if (fm_pool_bands(batch->pool) != bands)
        return fm_fail(error, FM_ERROR_INPUT,
                       "the imagery has %zu bands and the session's has %zu; give imagery of the "
                       "same kind",
                       fm_pool_bands(batch->pool), bands);
    return run(features, batch, (FmMatrix){0}, "computing features", error);
}

/* Also chooses the extractor, unless the options name one. */
static bool fit_params(FmFeatures *features, const FmPool *pool, const GArray *ids,
                       const FmFeatureOptions *options, const FmReporter *reporter, GError **error)
{
    FmDescriptorParams *params = features->state = g_new0(FmDescriptorParams, 1);
    fm_sample_typical_size(pool, ids, &params->width, &params->height);
    g_auto(FmPatchSample) sample = {0};
    if (!fm_patch_sample_read(params, pool, ids, &sample, reporter, error))
        return false;
    params->mix = fm_bands_fit(&sample);
    const FmTightCrop crop = fm_tight_crop_detect(&params->mix, &sample);
    params->ink_side = crop.ink_side;
    if (!options->extractor && fm_foreground_is_glyphs(params, &sample, crop.tight))
        features->extractor = options->paper ? &fm_extractor_pixels : &fm_extractor_glyph;
    else if (!options->extractor)
        features->extractor = options->paper ? &fm_extractor_color_lbp : &fm_extractor_terrain;
    if (features->extractor->descriptor->learn_filters)
        params->filters =
            features->extractor->descriptor->learn_filters(params, &sample, options->seed);
    return true;
}

static bool fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                FmDescribed *known, const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) ids = fm_sample_draw(pool, SAMPLE_SIZE, options->seed);
    if (!fit_params(features, pool, ids, options, reporter, error))
        return false;
    const FmFeatureGroups groups = features->extractor->descriptor->groups(features->state);
    features->description_size = groups.size;
    if (!features->extractor->descriptor->augment)
        return true;

    *known = (FmDescribed){g_array_ref(ids), fm_matrix_new(ids->len, groups.size)};
    g_auto(FmMatrix) differences = fm_matrix_new(MIN(ids->len, MOST_AUGMENTED), groups.size);
    const FmBatch batch = fm_batch_to_keep(pool, known, reporter);
    if (!run(features, &batch, differences, "fitting features", error))
        return false;
    features->projection = fm_projection_discriminant(&known->descriptions, &differences, &groups);
    return true;
}

static void save(const FmFeatures *features, FmStoredSizes *sizes, FmNamedArrays *arrays)
{
    const FmDescriptorParams *params = features->state;
    sizes->width = params->width;
    sizes->height = params->height;
    fm_arrays_lend_matrix(arrays, MIX, &params->mix);
    if (params->ink_side)
        fm_arrays_copy(arrays, INK_SIDE, &params->ink_side, sizeof params->ink_side);
    if (features->extractor->descriptor->learn_filters)
        fm_arrays_lend_matrix(arrays, FILTERS, &params->filters);
}

static bool take(FmNamedArrays *arrays, const char *name, float bound, FmMatrix *matrix,
                 GError **error)
{
    return fm_arrays_take_matrix(arrays, name, matrix, error) &&
           (fm_floats_within(matrix->data, matrix->rows * matrix->columns, bound) ||
            fm_arrays_damaged(error, name));
}

static bool load(FmFeatures *features, FmStoredSizes sizes, FmNamedArrays *arrays, GError **error)
{
    if (sizes.width == 0 || sizes.height == 0 || sizes.width > FM_MAX_PATCH_AREA / sizes.height)
        return fm_arrays_damaged(error, FM_STORED_SIZES);
    FmDescriptorParams *params = features->state = g_new(FmDescriptorParams, 1);
    *params = (FmDescriptorParams){.width = sizes.width, .height = sizes.height};
    if (!take(arrays, MIX, LARGEST_MIX, &params->mix, error))
        return false;
    if (fm_arrays_has(arrays, INK_SIDE) &&
        !fm_arrays_read(arrays, INK_SIDE, &params->ink_side, sizeof params->ink_side, error))
        return false;
    const size_t bands = params->mix.columns;
    if (bands == 0 || bands > FM_MAX_BANDS || params->mix.rows != MIN(bands, FM_MAX_COMPONENTS))
        return fm_arrays_damaged(error, MIX);
    const FmDescriptor *descriptor = features->extractor->descriptor;
    if (descriptor->learn_filters &&
        !take(arrays, FILTERS, LARGEST_FILTER, &params->filters, error))
        return false;
    if (descriptor->learn_filters && !descriptor->filters_fit(params))
        return fm_arrays_damaged(error, FILTERS);
    return descriptor->groups(params).size == features->description_size ||
           fm_arrays_damaged(error, FM_STORED_SIZES);
}

static void free_params(void *state)
{
    FmDescriptorParams *params = state;
    fm_matrix_clear(&params->mix);
    fm_matrix_clear(&params->filters);
    g_free(params);
}

#define METHODS fit, describe, save, load, free_params
const FmExtractor fm_extractor_terrain = {"terrain", &fm_descriptor_terrain, METHODS};
const FmExtractor fm_extractor_glyph = {"glyph", &fm_descriptor_glyph, METHODS};
const FmExtractor fm_extractor_color_lbp = {"color-lbp", &fm_descriptor_color_lbp, METHODS};
const FmExtractor fm_extractor_pixels = {"pixels", &fm_descriptor_pixels, METHODS};
