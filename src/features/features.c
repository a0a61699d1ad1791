/* The table of extractors, and what is the same for all of them. They store these arrays:
 *
 *   features.sizes       FmStoredSizes
 *   features.projection  unless descriptions are only scaled: see projection.h */
#include "features/features.h"

#include "base/parallel.h"
#include "features/extractor.h"
#include "features/projection.h"
#include "linalg/vector.h"
#include "pool/item_geometry.h"

enum {
    ROWS_PER_BLOCK = 256
};

static const char PROJECTION[] = "features.projection";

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
    FmDescribed known = {0};
    const FmBatch batch = {.pool = pool, .embeddings = options->embeddings, .reporter = reporter};
    const bool fitted =
        features->extractor->fit(features, pool, options, &known, reporter, error) &&
        extract(features, batch, 0, &known, vectors, error);
    g_clear_pointer(&known.ids, g_array_unref);
    fm_matrix_clear(&known.descriptions);
    return fitted ? g_steal_pointer(&features) : NULL;
}

bool fm_features_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                       GError **error)
{
    const FmBatch batch = {.pool = pool, .embeddings = embeddings, .reporter = reporter};
    return extract(features, batch, first, &(FmDescribed){0}, vectors, error);
}

const char *fm_features_extractor(const FmFeatures *features)
{
    return features->extractor->name;
}

bool fm_features_depend_on_pool(const FmFeatures *features)
{
    return features->projection.rows > 0;
}

void fm_features_save(const FmFeatures *features, FmNamedArrays *arrays)
{
    FmStoredSizes sizes = {.dimensions = dimensions_of(features)};
    if (features->extractor->save)
        features->extractor->save(features, &sizes, arrays);
    fm_arrays_copy(arrays, FM_STORED_SIZES, &sizes, sizeof sizes);
    if (features->projection.rows > 0)
        fm_arrays_lend_matrix(arrays, PROJECTION, &features->projection);
}

/* Also sets the description's size. */
static bool load_projection(FmFeatures *features, size_t dimensions, FmNamedArrays *arrays,
                            GError **error)
{
    FmMatrix *projection = &features->projection;
    features->description_size = dimensions;
    if (!fm_arrays_has(arrays, PROJECTION))
        return true;
    if (!fm_arrays_take_matrix(arrays, PROJECTION, projection, error))
        return false;
    features->description_size = projection->rows - 1;
    return (projection->rows > 1 && projection->columns == dimensions &&
            (dimensions == FM_PROJECTION_USUAL || dimensions == FM_PROJECTION_MOST)) ||
           fm_arrays_damaged(error, PROJECTION);
}

FmFeatures *fm_features_load(const char *extractor, FmNamedArrays *arrays, GError **error)
{
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    features->extractor = find_extractor(extractor);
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
        (!features->extractor->load || features->extractor->load(features, sizes, arrays, error));
    return loaded ? g_steal_pointer(&features) : NULL;
}

void fm_features_free(FmFeatures *features)
{
    if (!features)
        return;
    if (features->state)
        features->extractor->free_state(features->state);
    fm_matrix_clear(&features->projection);
    g_free(features);
}
