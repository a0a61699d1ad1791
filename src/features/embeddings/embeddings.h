/* Vectors from the user's own network, in the place of a kind. */
#pragma once

#include "features/features.h"

/* The parts of fm_features_fit and fm_features_apply that deal with embeddings. */
bool fm_embedded_fit(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                     FmMatrix *vectors, GError **error);
bool fm_embedded_apply(const FmFeatures *features, const FmPool *pool, size_t first,
                       const char *path, FmMatrix *vectors, GError **error);
