/* Fitted features in a session file:
 *
 *   features.sizes       uint64: a vector's length, and the typical patch's width and height
 *   features.mix         components x bands, unless the vectors are embeddings
 *   features.filters     the dictionaries, one below the other, for a kind that has them
 *   features.ink_side    int32: 1 or -1, unless it is 0: see extractor.h
 *   features.projection  unless descriptions are only scaled: see projection.h
 *
 * A stored kind must describe a patch the same way for ever. Other numbers need another name. */
#include "base/limits.h"
#include "features/band_components.h"
#include "features/features_private.h"
#include "features/projection.h"

static const char SIZES[] = "features.sizes", MIX[] = "features.mix";
static const char FILTERS[] = "features.filters", PROJECTION[] = "features.projection";
static const char INK_SIDE[] = "features.ink_side";

/* Far above what a fit gives, and low enough that nothing computed from them overflows. */
static const float LARGEST_MIX = 4, LARGEST_FILTER = 1e9F;

void fm_features_save(const FmFeatures *features, FmNamedArrays *arrays)
{
    const uint64_t sizes[] = {features->dimensions, features->basis.width, features->basis.height};
    fm_arrays_copy(arrays, SIZES, sizes, sizeof sizes);
    if (features->projection.rows > 0)
        fm_arrays_lend_matrix(arrays, PROJECTION, &features->projection);
    if (!features->kind)
        return;
    fm_arrays_lend_matrix(arrays, MIX, &features->basis.mix);
    if (features->basis.ink_side)
        fm_arrays_copy(arrays, INK_SIDE, &features->basis.ink_side, sizeof(int32_t));
    if (features->kind->learn_filters)
        fm_arrays_lend_matrix(arrays, FILTERS, &features->basis.filters);
}

static bool take(FmNamedArrays *arrays, const char *name, float bound, FmMatrix *matrix,
                 GError **error)
{
    return fm_arrays_take_matrix(arrays, name, matrix, error) &&
           (fm_floats_within(matrix->data, matrix->rows * matrix->columns, bound) ||
            fm_arrays_damaged(error, name));
}

static bool load_basis(const FmExtractor *kind, FmNamedArrays *arrays, FmBasis *basis,
                       GError **error)
{
    if (basis->width == 0 || basis->height == 0 || basis->width > FM_MAX_PATCH_AREA / basis->height)
        return fm_arrays_damaged(error, SIZES);
    if (!take(arrays, MIX, LARGEST_MIX, &basis->mix, error))
        return false;
    if (fm_arrays_has(arrays, INK_SIDE) &&
        !fm_arrays_read(arrays, INK_SIDE, &basis->ink_side, sizeof basis->ink_side, error))
        return false;
    const size_t bands = basis->mix.columns;
    if (bands == 0 || bands > FM_MAX_BANDS || basis->mix.rows != MIN(bands, FM_MAX_COMPONENTS))
        return fm_arrays_damaged(error, MIX);
    return !kind->learn_filters ||
           (take(arrays, FILTERS, LARGEST_FILTER, &basis->filters, error) &&
            (kind->filters_fit(basis) || fm_arrays_damaged(error, FILTERS)));
}

static bool load_projection(FmFeatures *features, FmNamedArrays *arrays, GError **error)
{
    FmMatrix *projection = &features->projection;
    if (!fm_arrays_has(arrays, PROJECTION))
        return true;
    if (!fm_arrays_take_matrix(arrays, PROJECTION, projection, error))
        return false;
    const size_t length = projection->columns;
    return (projection->rows > 1 && length == features->dimensions &&
            (length == FM_PROJECTION_USUAL || length == FM_PROJECTION_MOST)) ||
           fm_arrays_damaged(error, PROJECTION);
}

static bool load(FmFeatures *features, const char *kind, FmNamedArrays *arrays, GError **error)
{
    uint64_t sizes[3];
    if (!fm_arrays_read(arrays, SIZES, sizes, sizeof sizes, error))
        return false;
    features->dimensions = sizes[0];
    features->basis = (FmBasis){.width = sizes[1], .height = sizes[2]};
    if (features->dimensions == 0)
        return fm_arrays_damaged(error, SIZES);
    if (!load_projection(features, arrays, error))
        return false;
    if (g_str_equal(kind, FM_EMBEDDINGS))
        return true;

    features->kind = fm_extractor_find(kind);
    if (!features->kind)
        return fm_fail(error, FM_ERROR_INPUT,
                       "the session uses features called '%s'; a newer fieldmark may know them",
                       kind);
    if (!load_basis(features->kind, arrays, &features->basis, error))
        return false;
    return features->kind->layout(&features->basis).size == fm_fitted_description_size(features) ||
           fm_arrays_damaged(error, SIZES);
}

FmFeatures *fm_features_load(const char *kind, FmNamedArrays *arrays, GError **error)
{
    g_autoptr(FmFeatures) features = g_new0(FmFeatures, 1);
    return load(features, kind, arrays, error) ? g_steal_pointer(&features) : NULL;
}
