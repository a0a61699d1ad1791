/* Fitted features in a session file:
 *
 *   features.sizes       uint64: a vector's length, and the typical patch's width and height
 *   features.mix         components x bands, unless the vectors are embeddings
 *   features.filters     the dictionaries, one below the other, for a kind that has them
 *   features.ink_side    int32: 1 or -1, unless it is 0: see kind.h
 *   features.projection  unless descriptions are only scaled: see projection.h
 *
 * A stored kind must describe a patch the same way for ever. Other numbers need another name. */
#include "base/limits.h"
#include "features/bands.h"
#include "features/fitted.h"
#include "features/projection.h"

static const char SIZES[] = "features.sizes", MIX[] = "features.mix";
static const char FILTERS[] = "features.filters", PROJECTION[] = "features.projection";
static const char INK_SIDE[] = "features.ink_side";

/* Far above what a fit gives, and low enough that nothing computed from them overflows. */
static const float LARGEST_MIX = 4, LARGEST_FILTER = 1e9F;

void fm_features_save(const FmFeatures *features, FmBundle *bundle)
{
    const uint64_t sizes[] = {features->dimensions, features->basis.width, features->basis.height};
    fm_bundle_copy(bundle, SIZES, sizes, sizeof sizes);
    if (features->projection.rows > 0)
        fm_bundle_lend_matrix(bundle, PROJECTION, &features->projection);
    if (!features->kind)
        return;
    fm_bundle_lend_matrix(bundle, MIX, &features->basis.mix);
    if (features->basis.ink_side)
        fm_bundle_copy(bundle, INK_SIDE, &features->basis.ink_side, sizeof(int32_t));
    if (features->kind->learn_filters)
        fm_bundle_lend_matrix(bundle, FILTERS, &features->basis.filters);
}

static bool take(FmBundle *bundle, const char *name, float bound, FmMatrix *matrix, GError **error)
{
    return fm_bundle_take_matrix(bundle, name, matrix, error) &&
           (fm_floats_within(matrix->data, matrix->rows * matrix->columns, bound) ||
            fm_bundle_damaged(error, name));
}

static bool load_basis(const FmKind *kind, FmBundle *bundle, FmBasis *basis, GError **error)
{
    if (basis->width == 0 || basis->height == 0 || basis->width > FM_MAX_PATCH_AREA / basis->height)
        return fm_bundle_damaged(error, SIZES);
    if (!take(bundle, MIX, LARGEST_MIX, &basis->mix, error))
        return false;
    if (fm_bundle_has(bundle, INK_SIDE) &&
        !fm_bundle_read(bundle, INK_SIDE, &basis->ink_side, sizeof basis->ink_side, error))
        return false;
    const size_t bands = basis->mix.columns;
    if (bands == 0 || bands > FM_MAX_BANDS || basis->mix.rows != MIN(bands, FM_MAX_COMPONENTS))
        return fm_bundle_damaged(error, MIX);
    return !kind->learn_filters ||
           (take(bundle, FILTERS, LARGEST_FILTER, &basis->filters, error) &&
            (kind->filters_fit(basis) || fm_bundle_damaged(error, FILTERS)));
}

static bool load_projection(FmFeatures *features, FmBundle *bundle, GError **error)
{
    FmMatrix *projection = &features->projection;
    if (!fm_bundle_has(bundle, PROJECTION))
        return true;
    if (!fm_bundle_take_matrix(bundle, PROJECTION, projection, error))
        return false;
    const size_t length = projection->columns;
    return (projection->rows > 1 && length == features->dimensions &&
            (length == FM_PROJECTION_USUAL || length == FM_PROJECTION_MOST)) ||
           fm_bundle_damaged(error, PROJECTION);
}

static bool load(FmFeatures *features, const char *kind, FmBundle *bundle, GError **error)
{
    uint64_t sizes[3];
    if (!fm_bundle_read(bundle, SIZES, sizes, sizeof sizes, error))
        return false;
    features->dimensions = sizes[0];
    features->basis = (FmBasis){.width = sizes[1], .height = sizes[2]};
    if (features->dimensions == 0)
        return fm_bundle_damaged(error, SIZES);
    if (!load_projection(features, bundle, error))
        return false;
    if (g_str_equal(kind, FM_EMBEDDINGS))
        return true;

    features->kind = fm_kind_find(kind);
    if (!features->kind)
        return fm_fail(error, FM_ERROR_INPUT,
                       "the session uses features called '%s'; a newer fieldmark may know them",
                       kind);
    if (!load_basis(features->kind, bundle, &features->basis, error))
        return false;
    return features->kind->layout(&features->basis).size == fm_fitted_description_size(features) ||
           fm_bundle_damaged(error, SIZES);
}

FmFeatures *fm_features_load(const char *kind, FmBundle *bundle, GError **error)
{
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    return load(features, kind, bundle, error) ? g_steal_pointer(&features) : NULL;
}
