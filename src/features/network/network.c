/* It stores these arrays:
 *
 *   features.network.sizes   Sizes
 *   features.network.sha256  of the model, in hexadecimal
 *   features.network.path    of the model from the pool's folder, unless it is the installed one */
#include "features/network/network.h"

#include "base/random.h"
#include "features/fitting_sample.h"
#include "features/network/inference.h"
#include "features/projection.h"
#include "pool/item_geometry.h"

#include <math.h>

enum {
    /* In pixels. Networks tell little from fewer, and most were trained on no more. */
    LEAST_SIDE = 98,
    MOST_SIDE = 224,
    REGION_SIDE = 23, /* so that a cell of 14 pixels is 0.6 of a region across */
    SAMPLE_BYTES = 192 << 20,
    MOST_VARIANTS = 256,
    ITEMS_PER_VARIANT = 16,
};

/* The installed model takes about a second of CPU time per million pixels. The limit is not a
 * measured time, so that a pool gets the same features on every machine. */
static const double MOST_DEFAULT_PIXELS = 4e8;

static const float LARGEST_VALUE = 1e15F; /* whose squares can still be summed */

static const char SIZES[] = "features.network.sizes", SHA256[] = "features.network.sha256";
static const char PATH[] = "features.network.path";

typedef struct {
    uint64_t side; /* see FmInference */
    uint64_t fitted_items;
} Sizes;

typedef struct {
    Sizes sizes;
    char sha256[FM_SHA256_DIGITS + 1];
    char *path;
    FmModelFile *model; /* NULL until it is opened */
    size_t described;   /* by `fit` */
} State;

/* For pictures, the geometric mean of their sides. */
static size_t side_for(const FmPool *pool)
{
    if (fm_pool_region_size(pool))
        return REGION_SIDE;
    double sum = 0;
    for (size_t id = 0; id < fm_pool_size(pool); id++) {
        const FmRect rect = fm_pool_item_rect(pool, id);
        sum += log((double)rect.width * rect.height) / 2;
    }
    const size_t side = (size_t)lround(exp(sum / (double)fm_pool_size(pool)));
    return CLAMP(side, LEAST_SIDE, MOST_SIDE);
}

/* NULL if there is none, or it is not to be used. */
static FmModelFile *open_default(const FmPool *pool, const char *path, const FmReporter *reporter)
{
    const size_t bands = fm_pool_bands(pool);
    if ((bands != 1 && bands != FM_COLOURS) || !g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    const double overlap = fm_pool_region_size(pool) ? 16.0 / 9 : 1; /* of tiles */
    if (overlap * pow((double)side_for(pool), 2) * (double)fm_pool_size(pool) >
        MOST_DEFAULT_PIXELS) {
        fm_reporter_note(reporter,
                         "the model is left out, as it would take more than a few minutes; "
                         "--model %s uses it",
                         path);
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    FmModelFile *model = fm_model_file_open(path, NULL, &error);
    if (model)
        fm_reporter_note(reporter, "using the model %s; --model none leaves it out", path);
    else
        fm_reporter_note(reporter, "the model is left out: %s", error->message);
    return model;
}

bool fm_network_choose(FmFeatures **network, const FmPool *pool, const FmFeatureOptions *options,
                       const FmReporter *reporter, GError **error)
{
    g_autofree char *installed = fm_model_file_installed();
    FmModelFile *model = options->model           ? fm_model_file_open(options->model, NULL, error)
                         : options->default_model ? open_default(pool, installed, reporter)
                                                  : NULL;
    if (!model)
        return !options->model;
    State *state = g_new(State, 1);
    *state = (State){.sizes = {side_for(pool), fm_pool_size(pool)}, .model = model};
    g_strlcpy(state->sha256, model->sha256, sizeof state->sha256);
    g_autofree char *absolute = fm_path_absolute(model->path);
    if (!g_str_equal(model->path, installed))
        state->path = fm_path_relative(fm_pool_base(pool), absolute);
    *network = g_new(FmFeatures, 1);
    **network = (FmFeatures){.extractor = &fm_extractor_network, .state = state};

    if (fm_pool_region_size(pool) && model->info.maps == 0)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: regions need a model with feature maps; give one that has them as "
                       "outputs, or use --patch",
                       model->path);
    const size_t bands = model->info.bands;
    return bands == 1 || bands == FM_COLOURS || bands == fm_pool_bands(pool) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "%s: the model takes %zu bands and the imagery has %zu; give a model for as "
                   "many, for colour or for grey",
                   model->path, bands, fm_pool_bands(pool));
}

/* In the order of inference.h. `group` has room for two per layer. */
static FmFeatureGroups groups_of(const FmNetworkInfo *info, const FmPool *pool,
                                 FmFeatureGroup *group)
{
    const size_t per_vector = fm_pool_region_size(pool) ? 0 : 1, per_map = per_vector + 1;
    FmFeatureGroups groups = {0};
    for (size_t layer = 0; layer < info->layers; layer++)
        for (size_t i = 0; i < (layer < info->maps ? per_map : per_vector); i++, group++) {
            *group = (FmFeatureGroup){1, true};
            fm_feature_groups_add(&groups, group, info->channels[layer]);
        }
    return groups;
}

bool fm_network_open(FmFeatures *network, const FmPool *pool, const char *path, GError **error)
{
    State *state = network->state;
    g_autofree char *installed = fm_model_file_installed();
    g_autofree char *former =
        state->path ? g_canonicalize_filename(state->path, fm_pool_base(pool)) : NULL;
    if (!path)
        path = former && g_file_test(former, G_FILE_TEST_EXISTS) ? former : installed;
    g_autoptr(GError) cause = NULL;
    state->model = fm_model_file_open(path, state->sha256, &cause);
    if (!state->model)
        return fm_fail(
            error, FM_ERROR_INPUT,
            "the session needs the model with SHA-256 %s, %s%s; give it with --model (%s)",
            state->sha256, former ? "which was at " : "which data/model installs",
            former ? former : "", cause->message);
    FmFeatureGroup group[2 * FM_NETWORK_MAX_LAYERS];
    return groups_of(&state->model->info, pool, group).size == network->description_size ||
           fm_arrays_damaged(error, SIZES);
}

const char *fm_network_path(const FmFeatures *network)
{
    return ((const State *)network->state)->model->path;
}

size_t fm_network_fitted_items(const FmFeatures *network)
{
    return ((const State *)network->state)->sizes.fitted_items;
}

/* The sample and the other items share one progress bar, so that it shows all the time left. */
typedef struct {
    const FmReporter *reporter;
    size_t before, after;
} Share;

static void report_share(void *data, const char *stage, size_t done, size_t total)
{
    const Share *share = data;
    fm_reporter_progress(share->reporter, stage, share->before + done,
                         share->before + total + share->after);
}

static bool run(const State *state, FmBatch batch, size_t after, FmMatrix differences,
                GError **error)
{
    Share share = {batch.reporter, state->described, after};
    batch.reporter = &(FmReporter){.progress = report_share, .data = &share};
    const FmInference job = {state->model, state->sizes.side, &batch, differences};
    return batch.count == 0 ||
           (fm_pool_region_size(batch.pool) ? fm_inference_regions : fm_inference_pictures)(&job,
                                                                                            error);
}

static bool describe(const FmFeatures *features, const FmBatch *batch, GError **error)
{
    return run(features->state, *batch, 0, (FmMatrix){.columns = features->description_size},
               error);
}

static bool fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                FmDescribed *known, const FmReporter *reporter, GError **error)
{
    State *state = features->state;
    FmFeatureGroup group[2 * FM_NETWORK_MAX_LAYERS];
    const FmFeatureGroups groups = groups_of(&state->model->info, pool, group);
    features->description_size = groups.size;
    const bool regions = fm_pool_region_size(pool) > 0;
    const size_t room = SAMPLE_BYTES / sizeof(float) / MAX(groups.size, 1);
    const size_t wanted = MIN(room, fm_projection_sample_size(groups.size));
    const FmInference job = {.model = state->model, .side = state->sizes.side};
    known->ids = regions ? fm_inference_sample_tiles(&job, pool, room, options->seed)
                         : fm_sample_draw(pool, wanted, options->seed);
    const size_t count = known->ids->len;
    known->descriptions = fm_matrix_new(count, groups.size);

    /* A turned glyph may be another glyph. */
    const bool glyphs = g_str_equal(options->extractor, fm_extractor_glyph.name);
    const size_t variants = MIN(MIN(fm_pool_size(pool) / ITEMS_PER_VARIANT, count), MOST_VARIANTS);
    g_auto(FmMatrix) differences = fm_matrix_new(glyphs || regions ? 0 : variants, groups.size);
    if (!run(state, fm_batch_to_keep(pool, known, reporter), fm_pool_size(pool) - count,
             differences, error))
        return false;
    state->described = count;
    if (!fm_floats_within(known->descriptions.data, count * groups.size, LARGEST_VALUE) ||
        !fm_floats_within(differences.data, differences.rows * groups.size, LARGEST_VALUE))
        return fm_fail(error, FM_ERROR_INPUT, "%s: the model gives numbers over %g; use another",
                       state->model->path, LARGEST_VALUE);
    g_autofree uint32_t *rows = fm_random_sample(&(FmRandom){options->seed}, count, wanted);
    g_auto(FmMatrix) sample = fm_matrix_gather(&known->descriptions, rows, MIN(count, wanted));
    features->projection = fm_projection_discriminant(&sample, &differences, &groups);
    return true;
}

static void save(const FmFeatures *features, G_GNUC_UNUSED FmStoredSizes *sizes,
                 FmNamedArrays *arrays)
{
    const State *state = features->state;
    fm_arrays_lend(arrays, SIZES, &state->sizes, sizeof state->sizes);
    fm_arrays_lend(arrays, SHA256, state->sha256, FM_SHA256_DIGITS);
    if (state->path)
        fm_arrays_lend(arrays, PATH, state->path, strlen(state->path));
}

static bool load(FmFeatures *features, G_GNUC_UNUSED FmStoredSizes sizes, FmNamedArrays *arrays,
                 GError **error)
{
    State *state = features->state = g_new0(State, 1);
    const size_t length = fm_arrays_size(arrays, PATH);
    state->path = length > 0 ? g_malloc0(length + 1) : NULL;
    return (!state->path || fm_arrays_read(arrays, PATH, state->path, length, error)) &&
           fm_arrays_read(arrays, SHA256, state->sha256, FM_SHA256_DIGITS, error) &&
           fm_arrays_read(arrays, SIZES, &state->sizes, sizeof state->sizes, error) &&
           ((state->sizes.side > 0 && state->sizes.side <= MOST_SIDE) ||
            fm_arrays_damaged(error, SIZES));
}

static void free_state(void *data)
{
    State *state = data;
    g_clear_pointer(&state->model, fm_model_file_free);
    g_free(state->path);
    g_free(state);
}

const FmExtractor fm_extractor_network = {"network", NULL, fit, describe, save, load, free_state};
