/* Pixels to vectors of unit length: fitted to a pool once, stored, then applied to any imagery. */
#pragma once

#include "pool/pool.h"

/* The extractor that reads the user's own vectors. */
#define FM_EMBEDDINGS "embeddings"

typedef struct FmFeatures FmFeatures;

typedef struct {
    /* An extractor's name, from fm_features_name; NULL to choose from the data. */
    const char *extractor;
    /* Where the extractor is chosen, choose between the paper's two: "color-lbp" and "pixels".
     * Embeddings are only scaled to unit length. */
    bool paper;
    /* A .npy file of the user's own vectors, for FM_EMBEDDINGS; or NULL. */
    const char *embeddings;
    uint64_t seed;
} FmFeatureOptions;

/* The names that --features takes, for help and completion; NULL past the last. */
const char *fm_features_name(size_t index);

/* A usage error, listing the extractors, if the options make no sense. Reads nothing. */
bool fm_features_check(const FmFeatureOptions *options, GError **error);

/* Fits features to the pool, and gives one vector per item. Identical items get identical vectors.
 */
FmFeatures *fm_features_fit(const FmPool *pool, const FmFeatureOptions *options, FmMatrix *vectors,
                            const FmReporter *reporter, GError **error);

/* The vectors of the items from `first` on. `embeddings` is needed if, and only if, the features
 * were fitted to embeddings. */
bool fm_features_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                       GError **error);

/* One of fm_features_name's, or FM_EMBEDDINGS. */
const char *fm_features_extractor(const FmFeatures *features);

/* Whether another pool would have given other vectors for the same items. */
bool fm_features_depend_on_pool(const FmFeatures *features);

/* Arrays named "features.*". */
void fm_features_save(const FmFeatures *features, FmNamedArrays *arrays);
FmFeatures *fm_features_load(const char *extractor, FmNamedArrays *arrays, GError **error);

void fm_features_free(FmFeatures *features);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmFeatures, fm_features_free)
