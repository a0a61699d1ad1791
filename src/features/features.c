/* Fitting goes from few items to many: some specimens give the basis and the kind (extractor.h), a
 * larger sample gives the projection (projection.h), and then every item gets its vector. */
#include "features/features.h"

#include "features/band_components.h"
#include "features/embeddings/embeddings.h"
#include "features/extract.h"
#include "features/glyph/foreground.h"
#include "features/glyph/tight_crop.h"
#include "features/projection.h"
#include "features/sample.h"
#include "linalg/vector.h"

enum {
    SAMPLE_SIZE = 4096
};

static const FmExtractor *const kinds[] = {&fm_extractor_terrain, &fm_extractor_glyph,
                                           &fm_extractor_color_lbp, &fm_extractor_pixels};

const char *fm_features_name(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index]->name : NULL;
}

const FmExtractor *fm_extractor_find(const char *name)
{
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
    if (options->kind && !fm_extractor_find(options->kind))
        return fm_fail(error, FM_ERROR_USAGE,
                       "there are no features called '%s'; use terrain, glyph, color-lbp or pixels",
                       options->kind);
    return true;
}

void fm_fitted_vector(const FmFeatures *features, const float *description, float *vector)
{
    if (features->projection.rows > 0)
        fm_projection_apply(&features->projection, description, vector);
    else
        memcpy(vector, description, features->dimensions * sizeof(float));
    fm_normalise(vector, features->dimensions);
}

size_t fm_fitted_description_size(const FmFeatures *features)
{
    return features->projection.rows > 0 ? features->projection.rows - 1 : features->dimensions;
}

static const FmExtractor *choose_kind(const FmFeatureOptions *options, const FmBasis *basis,
                                      const FmPatchSample *specimens, bool framed)
{
    if (options->kind)
        return fm_extractor_find(options->kind);
    if (fm_ink_is_all_there_is(basis, specimens, framed))
        return options->paper ? &fm_extractor_pixels : &fm_extractor_glyph;
    return options->paper ? &fm_extractor_color_lbp : &fm_extractor_terrain;
}

static bool fit_basis(FmFeatures *features, const FmPool *pool, const GArray *sample,
                      const FmFeatureOptions *options, const FmReporter *reporter, GError **error)
{
    g_auto(FmPatchSample) specimens = {0};
    if (!fm_patch_sample_read(pool, sample, &specimens, reporter, error))
        return false;
    FmBasis *basis = &features->basis;
    fm_sample_typical_size(pool, sample, &basis->width, &basis->height);
    basis->mix = fm_bands_fit(&specimens);
    const FmFraming framing = fm_framing_of(&basis->mix, &specimens);
    basis->ink_side = framing.ink_side;
    features->kind = choose_kind(options, basis, &specimens, framing.framed);
    if (features->kind->learn_filters)
        basis->filters = features->kind->learn_filters(basis, &specimens, options->seed);
    return true;
}

static bool fit_to_pixels(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                          FmMatrix *vectors, const FmReporter *reporter, GError **error)
{
    g_autoptr(GArray) ids = fm_sample_draw(pool, SAMPLE_SIZE, options->seed);
    if (!fit_basis(features, pool, ids, options, reporter, error))
        return false;
    const FmFeatureGroups layout = features->kind->layout(&features->basis);
    if (!features->kind->vary) {
        features->dimensions = layout.size;
        return fm_extract_vectors(features, pool, 0, NULL, vectors, reporter, error);
    }

    g_auto(FmDescribed) sample = {.ids = ids};
    if (!fm_extract_describe(features, pool, &sample, reporter, error))
        return false;
    features->projection =
        fm_projection_discriminant(&sample.descriptions, &sample.differences, &layout);
    features->dimensions = features->projection.columns;
    return fm_extract_vectors(features, pool, 0, &sample, vectors, reporter, error);
}

FmFeatures *fm_features_fit(const FmPool *pool, const FmFeatureOptions *options, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error)
{
    g_return_val_if_fail(fm_pool_size(pool) > 0, NULL);
    if (!fm_features_check(options, error))
        return NULL;
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    const bool fitted = options->embeddings
                            ? fm_embedded_fit(features, pool, options, vectors, error)
                            : fit_to_pixels(features, pool, options, vectors, reporter, error);
    return fitted ? g_steal_pointer(&features) : NULL;
}

bool fm_features_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                       GError **error)
{
    if (!features->kind)
        return fm_embedded_apply(features, pool, first, embeddings, vectors, error);
    if (embeddings)
        return fm_fail(error, FM_ERROR_USAGE,
                       "the session uses %s features, not embeddings; leave out --embeddings",
                       features->kind->name);
    if (fm_pool_bands(pool) != features->basis.mix.columns)
        return fm_fail(error, FM_ERROR_INPUT,
                       "the imagery has %zu bands and the session's has %zu; give imagery of the "
                       "same kind",
                       fm_pool_bands(pool), features->basis.mix.columns);
    return fm_extract_vectors(features, pool, first, NULL, vectors, reporter, error);
}

const char *fm_features_extractor(const FmFeatures *features)
{
    return features->kind ? features->kind->name : FM_EMBEDDINGS;
}

bool fm_features_depend_on_pool(const FmFeatures *features)
{
    return features->projection.rows > 0;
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
