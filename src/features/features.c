#include "features/fitted.h"

#include "base/parallel.h"
#include "features/bands.h"
#include "features/ink.h"
#include "features/projection.h"
#include "features/sample.h"
#include "features/sums.h"
#include "pool/embeddings.h"

enum {
    SAMPLE_SIZE = 4096, /* items that the projection is fitted to */
    MOST_VARIED = 1024, /* of them also give a pair of variants */
};

const FmKind *fm_kind_find(const char *name)
{
    static const FmKind *const kinds[] = {&fm_kind_terrain, &fm_kind_glyph, &fm_kind_color_lbp,
                                          &fm_kind_pixels};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(name, kinds[i]->name))
            return kinds[i];
    return NULL;
}

bool fm_features_check(const FmFeatureOptions *options, GError **error)
{
    if (options->kind && options->embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "--embeddings takes the place of --features; give one of them");
    if (options->kind && !fm_kind_find(options->kind))
        return fm_fail(error, FM_ERROR_USAGE,
                       "there are no features called '%s'; use terrain, glyph, color-lbp or pixels",
                       options->kind);
    return true;
}

static void make_vector(const FmFeatures *features, const float *description, float *vector)
{
    if (features->kind->vary)
        fm_projection_apply(&features->projection, description, vector);
    else
        memcpy(vector, description, features->dimensions * sizeof(float));
    fm_normalise(vector, features->dimensions);
}

/* One pass over some items. It fills `rows` with their descriptions, in the order of the list, or
 * with their vectors, each in the row of its id less `first`. */
typedef struct {
    const FmFeatures *features;
    const GArray *ids;
    const FmMatrix *rows;
    const FmMatrix *differences; /* between variants, for items evenly spread over the list */
    size_t first, description_size;
    FmScratch **scratches; /* one a worker */
} Pass;

/* Starts a worker on a patch: gives its scratch, and the patch as the kinds see it. */
static FmScratch *begin(const Pass *pass, size_t worker, const FmPatch *patch, FmPatch *shrunk)
{
    FmScratch *scratch = pass->scratches[worker];
    fm_scratch_reset(scratch);
    *shrunk = fm_sample_shrink(patch, scratch);
    return scratch;
}

static const float *describe(const Pass *pass, const FmPatch *patch, FmScratch *scratch)
{
    float *description = fm_scratch_take(scratch, pass->description_size);
    pass->features->kind->describe(&pass->features->basis, patch, scratch, description);
    return description;
}

static void keep_description(void *data, size_t index, const FmPatch *patch, size_t worker)
{
    const Pass *pass = data;
    FmPatch shrunk;
    FmScratch *scratch = begin(pass, worker, patch, &shrunk);
    memcpy(fm_matrix_row(pass->rows, index), describe(pass, &shrunk, scratch),
           pass->description_size * sizeof(float));

    const size_t pairs = pass->differences->rows, pair = index * pairs / pass->ids->len;
    if (pair == (index + 1) * pairs / pass->ids->len)
        return;
    for (size_t side = 0; side < 2; side++) {
        const FmPatch variant = pass->features->kind->vary(&shrunk, 2 * pair + side, scratch);
        fm_add_scaled(fm_matrix_row(pass->differences, pair), describe(pass, &variant, scratch),
                      side ? -1 : 1, pass->description_size);
    }
}

static void keep_vector(void *data, size_t index, const FmPatch *patch, size_t worker)
{
    const Pass *pass = data;
    FmPatch shrunk;
    FmScratch *scratch = begin(pass, worker, patch, &shrunk);
    const size_t row = g_array_index(pass->ids, uint32_t, index) - pass->first;
    make_vector(pass->features, describe(pass, &shrunk, scratch), fm_matrix_row(pass->rows, row));
}

static bool run(Pass pass, FmPatchVisitor *keep, const FmPool *pool, const FmReporter *reporter,
                const char *stage, GError **error)
{
    if (pass.ids->len == 0)
        return true;
    g_autoptr(GPtrArray) scratches =
        g_ptr_array_new_with_free_func((GDestroyNotify)fm_scratch_free);
    while (scratches->len < fm_parallel_workers())
        g_ptr_array_add(scratches, fm_scratch_new());
    pass.scratches = (FmScratch **)scratches->pdata;
    pass.description_size = pass.features->kind->layout(&pass.features->basis).size;
    return fm_pool_stream(pool, &g_array_index(pass.ids, uint32_t, 0), pass.ids->len, keep, &pass,
                          reporter, stage, error);
}

/* The vectors of the items from `first` on. Those in `known`, if any, are already described. */
static bool compute_vectors(const FmFeatures *features, const FmPool *pool, size_t first,
                            const GArray *known, const FmMatrix *descriptions, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error)
{
    g_auto(FmMatrix) rows = fm_matrix_new(fm_pool_size(pool) - first, features->dimensions);
    g_autoptr(GArray) ids = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), (guint)rows.rows);
    for (uint32_t id = (uint32_t)first, next = 0; id < fm_pool_size(pool); id++)
        if (known && next < known->len && g_array_index(known, uint32_t, next) == id)
            make_vector(features, fm_matrix_row(descriptions, next++),
                        fm_matrix_row(&rows, id - first));
        else
            g_array_append_val(ids, id);
    const Pass pass = {features, ids, &rows, .first = first};
    if (!run(pass, keep_vector, pool, reporter, "computing features", error))
        return false;
    *vectors = rows;
    rows = (FmMatrix){0};
    return true;
}

static const FmKind *choose_kind(const FmFeatureOptions *options, const FmMatrix *mix,
                                 const FmSpecimens *specimens)
{
    if (options->kind)
        return fm_kind_find(options->kind);
    if (fm_ink_is_all_there_is(mix, specimens))
        return options->paper ? &fm_kind_pixels : &fm_kind_glyph;
    return options->paper ? &fm_kind_color_lbp : &fm_kind_terrain;
}

static bool fit_basis(FmFeatures *features, const FmPool *pool, const GArray *sample,
                      const FmFeatureOptions *options, const FmReporter *reporter, GError **error)
{
    g_auto(FmSpecimens) specimens = {0};
    if (!fm_specimens_read(pool, sample, &specimens, reporter, error))
        return false;
    FmBasis *basis = &features->basis;
    fm_sample_typical_size(pool, sample, &basis->width, &basis->height);
    basis->mix = fm_bands_fit(&specimens);
    features->kind = choose_kind(options, &basis->mix, &specimens);
    if (features->kind->learn_filters)
        basis->filters = features->kind->learn_filters(basis, &specimens, options->seed);
    return true;
}

static bool fit_to_pixels(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                          FmMatrix *vectors, const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) sample = fm_sample_draw(pool, SAMPLE_SIZE, options->seed);
    if (!fit_basis(features, pool, sample, options, reporter, error))
        return false;

    const FmLayout layout = features->kind->layout(&features->basis);
    if (!features->kind->vary) {
        features->dimensions = layout.size;
        return compute_vectors(features, pool, 0, NULL, NULL, vectors, reporter, error);
    }
    g_auto(FmMatrix) descriptions = fm_matrix_new(sample->len, layout.size);
    g_auto(FmMatrix) differences = fm_matrix_new(MIN(sample->len, MOST_VARIED), layout.size);
    const Pass pass = {features, sample, &descriptions, .differences = &differences};
    if (!run(pass, keep_description, pool, reporter, "fitting features", error))
        return false;
    features->dimensions = FM_PROJECTED_SIZE;
    features->projection = fm_projection_fit(&descriptions, &differences, &layout);
    return compute_vectors(features, pool, 0, sample, &descriptions, vectors, reporter, error);
}

/* Only their directions count, so their scale does not matter. */
static bool read_embeddings(const char *path, const FmPool *pool, size_t first, FmMatrix *vectors,
                            GError **error)
{
    if (!fm_embeddings_read(path, pool, first, vectors, error))
        return false;
    for (size_t i = 0; i < vectors->rows; i++)
        fm_normalise(fm_matrix_row(vectors, i), vectors->columns);
    return true;
}

FmFeatures *fm_features_fit(const FmPool *pool, const FmFeatureOptions *options, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error)
{
    g_return_val_if_fail(fm_pool_size(pool) > 0, NULL);
    if (!fm_features_check(options, error))
        return NULL;
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    if (options->embeddings ? !read_embeddings(options->embeddings, pool, 0, vectors, error)
                            : !fit_to_pixels(features, pool, options, vectors, reporter, error))
        return NULL;
    features->dimensions = vectors->columns;
    return g_steal_pointer(&features);
}

static bool apply_embeddings(const FmFeatures *features, const FmPool *pool, size_t first,
                             const char *path, FmMatrix *vectors, GError **error)
{
    if (!path)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session was made from embeddings; give those of the new items with "
                       "--embeddings");
    if (!read_embeddings(path, pool, first, vectors, error))
        return false;
    const size_t columns = vectors->columns;
    if (columns == features->dimensions)
        return true;
    fm_matrix_clear(vectors);
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: its vectors have %zu numbers and the session's have %zu; use the network "
                   "that the session was made with",
                   path, columns, features->dimensions);
}

bool fm_features_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                       GError **error)
{
    if (!features->kind)
        return apply_embeddings(features, pool, first, embeddings, vectors, error);
    if (embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session uses %s features, not embeddings; leave out --embeddings",
                       features->kind->name);
    if (fm_pool_bands(pool) != features->basis.mix.columns)
        return fm_fail(error, FM_ERROR_INPUT,
                       "the imagery has %zu bands and the session's has %zu; give imagery of the "
                       "same kind",
                       fm_pool_bands(pool), features->basis.mix.columns);
    return compute_vectors(features, pool, first, NULL, NULL, vectors, reporter, error);
}

const char *fm_features_kind(const FmFeatures *features)
{
    return features->kind ? features->kind->name : "embeddings";
}

void fm_features_free(FmFeatures *features)
{
    if (!features)
        return;
    fm_matrix_clear(&features->basis.mix);
    fm_matrix_clear(&features->basis.filters);
    fm_matrix_clear(&features->projection);
    g_free(features);
}
