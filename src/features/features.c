/* The table of extractors, and what is the same for all of them. They store these arrays:
 *
 *   features.sizes               FmStoredSizes
 *   features.projection          unless descriptions are only scaled: see projection.h
 *   features.network.projection  with a model, the same for the network
 *   features.network.join        and the projection of both vectors: see network/join.h */
#include "features/features.h"

#include "base/parallel.h"
#include "features/extractor.h"
#include "features/network/join.h"
#include "features/network/network.h"
#include "features/projection.h"
#include "linalg/vector.h"
#include "pool/item_geometry.h"

enum {
    ROWS_PER_BLOCK = 256,
    QUICK_INFERENCE = 500, /* items */
};

static const char PROJECTION[] = "features.projection", JOIN[] = "features.network.join";
static const char NETWORK_PROJECTION[] = "features.network.projection", WITH_NETWORK[] = "+network";

/* Those that --features can name come first. */
static const FmExtractor *const EXTRACTORS[] = {
    &fm_extractor_terrain, &fm_extractor_glyph,  &fm_extractor_color_lbp,
    &fm_extractor_pixels,  &fm_extractor_region, &fm_extractor_embeddings,
};

static const FmExtractor *find_extractor(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EXTRACTORS); i++)
        if (g_str_equal(name, EXTRACTORS[i]->name))
            return EXTRACTORS[i];
    return NULL;
}

const char *fm_features_name(size_t index)
{
    return index < G_N_ELEMENTS(EXTRACTORS) && EXTRACTORS[index] != &fm_extractor_embeddings
               ? EXTRACTORS[index]->name
               : NULL;
}

bool fm_features_check(const FmFeatureOptions *options, GError **error)
{
    if (options->embeddings && options->model)
        return fm_fail(error, FM_ERROR_USAGE,
                       "--embeddings takes the place of --model; give one of them");
    if (!options->extractor)
        return true;
    if (options->embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "--embeddings takes the place of --features; give one of them");
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; fm_features_name(i); i++) {
        if (g_str_equal(options->extractor, fm_features_name(i)))
            return true;
        g_string_append(names, i == 0 ? "" : fm_features_name(i + 1) ? ", " : " or ");
        g_string_append(names, fm_features_name(i));
    }
    return fm_fail(error, FM_ERROR_USAGE, "there are no features called '%s'; use %s",
                   options->extractor, names->str);
}

static size_t dimensions_of(const FmFeatures *features)
{
    return features->projection.rows > 0 ? features->projection.columns
                                         : features->description_size;
}

/* The description of item ids[i] becomes row ids[i] - first of the vectors. */
typedef struct {
    const FmFeatures *features;
    const GArray *ids;
    size_t first;
    const FmMatrix *vectors;
    const FmMatrix *descriptions; /* for project_block */
} Projector;

static void project(void *data, size_t index, const float *description)
{
    const Projector *job = data;
    float *vector =
        fm_matrix_row(job->vectors, g_array_index(job->ids, uint32_t, index) - job->first);
    if (job->features->projection.rows > 0)
        fm_projection_apply(&job->features->projection, description, vector);
    else
        memcpy(vector, description, job->vectors->columns * sizeof(float));
    fm_normalise(vector, job->vectors->columns);
}

static void project_block(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    for (size_t i = begin; i < end; i++)
        project(data, i, fm_matrix_row(((const Projector *)data)->descriptions, i));
}

/* The vectors of the items from `first` on. `batch` says where the items come from. */
static bool extract(const FmFeatures *features, FmBatch batch, size_t first,
                    const FmDescribed *known, FmMatrix *vectors, GError **error)
{
    g_auto(FmMatrix) rows =
        fm_matrix_new(fm_pool_size(batch.pool) - first, dimensions_of(features));
    const size_t known_count = known->descriptions.rows;
    fm_parallel_for(known_count, ROWS_PER_BLOCK, project_block,
                    &(Projector){features, known->ids, first, &rows, &known->descriptions});

    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = (uint32_t)first, next = 0; id < fm_pool_size(batch.pool); id++)
        if (next < known_count && g_array_index(known->ids, uint32_t, next) == id)
            next++;
        else
            g_array_append_val(ids, id);
    batch.ids = (const uint32_t *)(void *)ids->data;
    batch.count = ids->len;
    batch.receive = project;
    batch.data = &(Projector){features, ids, first, &rows, NULL};
    const bool all_known = known_count > 0 && batch.count == 0;
    if (!all_known && !features->extractor->describe(features, &batch, error))
        return false;
    *vectors = rows;
    rows = (FmMatrix){0};
    return true;
}

static void keep_description(void *data, size_t index, const float *description)
{
    const FmMatrix *rows = data;
    memcpy(fm_matrix_row(rows, index), description, rows->columns * sizeof(float));
}

FmBatch fm_batch_to_keep(const FmPool *pool, FmDescribed *known, const FmReporter *reporter)
{
    const uint32_t *ids = (const uint32_t *)(void *)known->ids->data;
    return (FmBatch){
        pool, ids, known->ids->len, NULL, reporter, keep_description, &known->descriptions};
}

static bool fit_and_extract(FmFeatures *features, const FmPool *pool,
                            const FmFeatureOptions *options, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error)
{
    FmDescribed known = {0};
    const FmBatch batch = {.pool = pool, .embeddings = options->embeddings, .reporter = reporter};
    const bool fitted =
        features->extractor->fit(features, pool, options, &known, reporter, error) &&
        extract(features, batch, 0, &known, vectors, error);
    g_clear_pointer(&known.ids, g_array_unref);
    fm_matrix_clear(&known.descriptions);
    return fitted;
}

static bool join_network(FmFeatures *features, const FmPool *pool, uint64_t seed, FmMatrix *vectors,
                         const FmReporter *reporter, GError **error)
{
    const FmFeatureOptions options = {.extractor = features->extractor->name, .seed = seed};
    g_auto(FmMatrix) seen = {0};
    if (!fit_and_extract(features->network, pool, &options, &seen, reporter, error)) {
        fm_matrix_clear(vectors);
        return false;
    }
    features->join = fm_join_fit(pool, vectors, &seen, seed);
    fm_join_apply(&features->join, vectors, &seen);
    return true;
}

FmFeatures *fm_features_fit(const FmPool *pool, const FmFeatureOptions *options, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error)
{
    g_return_val_if_fail(fm_pool_size(pool) > 0, NULL);
    if (!fm_features_check(options, error))
        return NULL;
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    /* Where none is named, fitting the default may put another in its place. */
    features->extractor = options->embeddings  ? &fm_extractor_embeddings
                          : options->extractor ? find_extractor(options->extractor)
                          : fm_pool_region_size(pool) && !options->paper ? &fm_extractor_region
                                                                         : &fm_extractor_terrain;
    const bool fitted = fm_network_choose(&features->network, pool, options, reporter, error) &&
                        fit_and_extract(features, pool, options, vectors, reporter, error) &&
                        (!features->network ||
                         join_network(features, pool, options->seed, vectors, reporter, error));
    return fitted ? g_steal_pointer(&features) : NULL;
}

bool fm_features_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                       GError **error)
{
    const FmBatch batch = {.pool = pool, .embeddings = embeddings, .reporter = reporter};
    if (!extract(features, batch, first, &(FmDescribed){0}, vectors, error))
        return false;
    if (!features->network)
        return true;
    g_auto(FmMatrix) seen = {0};
    if (!extract(features->network, batch, first, &(FmDescribed){0}, &seen, error))
        return false;
    fm_join_apply(&features->join, vectors, &seen);
    return true;
}

bool fm_features_open_model(FmFeatures *features, const FmPool *pool, const char *path,
                            GError **error)
{
    if (features->network)
        return fm_network_open(features->network, pool, path, error);
    return !path || g_str_equal(path, FM_NO_MODEL) ||
           fm_fail(error, FM_ERROR_USAGE,
                   "the session was made without a model; leave out --model");
}

FmFeatureOptions fm_features_options(const FmFeatures *features)
{
    return (FmFeatureOptions){.extractor = features->extractor->name,
                              .model =
                                  features->network ? fm_network_path(features->network) : NULL};
}

/* After a quarter more, the model runs at most five times per new item. */
bool fm_features_worth_refit(const FmFeatures *features, size_t items)
{
    return !features->network || items <= QUICK_INFERENCE ||
           4 * items >= 5 * fm_network_fitted_items(features->network);
}

const char *fm_features_extractor(const FmFeatures *features)
{
    g_autofree char *name =
        g_strconcat(features->extractor->name, features->network ? WITH_NETWORK : "", NULL);
    return g_intern_string(name);
}

bool fm_features_depend_on_pool(const FmFeatures *features)
{
    return features->projection.rows > 0 || features->network;
}

void fm_features_save(const FmFeatures *features, FmNamedArrays *arrays)
{
    FmStoredSizes sizes = {.dimensions = dimensions_of(features)};
    if (features->extractor->save)
        features->extractor->save(features, &sizes, arrays);
    fm_arrays_copy(arrays, FM_STORED_SIZES, &sizes, sizeof sizes);
    if (features->projection.rows > 0)
        fm_arrays_lend_matrix(arrays, PROJECTION, &features->projection);
    if (features->network) {
        fm_extractor_network.save(features->network, &sizes, arrays);
        fm_arrays_lend_matrix(arrays, NETWORK_PROJECTION, &features->network->projection);
        fm_arrays_lend_matrix(arrays, JOIN, &features->join);
    }
}

static bool take_projection(FmNamedArrays *arrays, const char *name, FmMatrix *projection,
                            GError **error)
{
    return fm_arrays_take_matrix(arrays, name, projection, error) &&
           ((projection->rows > 1 && (projection->columns == FM_PROJECTION_USUAL ||
                                      projection->columns == FM_PROJECTION_MOST)) ||
            fm_arrays_damaged(error, name));
}

/* Also sets the description's size. */
static bool load_projection(FmFeatures *features, size_t dimensions, FmNamedArrays *arrays,
                            GError **error)
{
    FmMatrix *projection = &features->projection;
    features->description_size = dimensions;
    if (!fm_arrays_has(arrays, PROJECTION))
        return true;
    if (!take_projection(arrays, PROJECTION, projection, error))
        return false;
    features->description_size = projection->rows - 1;
    return projection->columns == dimensions || fm_arrays_damaged(error, PROJECTION);
}

static bool load_network(FmFeatures *features, FmNamedArrays *arrays, GError **error)
{
    FmFeatures *network = features->network = g_new0(FmFeatures, 1);
    network->extractor = &fm_extractor_network;
    if (!take_projection(arrays, NETWORK_PROJECTION, &network->projection, error) ||
        !take_projection(arrays, JOIN, &features->join, error))
        return false;
    network->description_size = network->projection.rows - 1;
    return fm_extractor_network.load(network, (FmStoredSizes){0}, arrays, error) &&
           (features->join.rows == dimensions_of(features) + dimensions_of(network) + 1 ||
            fm_arrays_damaged(error, JOIN));
}

FmFeatures *fm_features_load(const char *extractor, FmNamedArrays *arrays, GError **error)
{
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    const bool with_network = g_str_has_suffix(extractor, WITH_NETWORK);
    g_autofree char *name =
        g_strndup(extractor, strlen(extractor) - (with_network ? strlen(WITH_NETWORK) : 0));
    features->extractor = find_extractor(name);
    if (!features->extractor) {
        g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                    "the session uses features called '%s'; a newer fieldmark may know them",
                    extractor);
        return NULL;
    }
    FmStoredSizes sizes;
    const bool loaded =
        fm_arrays_read(arrays, FM_STORED_SIZES, &sizes, sizeof sizes, error) &&
        (sizes.dimensions > 0 || fm_arrays_damaged(error, FM_STORED_SIZES)) &&
        load_projection(features, sizes.dimensions, arrays, error) &&
        (!features->extractor->load || features->extractor->load(features, sizes, arrays, error)) &&
        (!with_network || load_network(features, arrays, error));
    return loaded ? g_steal_pointer(&features) : NULL;
}

void fm_features_free(FmFeatures *features)
{
    if (!features)
        return;
    if (features->state)
        features->extractor->free_state(features->state);
    fm_matrix_clear(&features->projection);
    fm_features_free(features->network);
    fm_matrix_clear(&features->join);
    g_free(features);
}
