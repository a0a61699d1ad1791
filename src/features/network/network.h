/* The extractor that sees with a pretrained network. Its vectors are never used alone: features.c
 * joins them to those of a built-in extractor (join.h). */
#pragma once

#include "features/extractor.h"

/* Sets `*network` to unfitted features with the model that the options name, or with the installed
 * one where that suits the pool, or to NULL. */
bool fm_network_choose(FmFeatures **network, const FmPool *pool, const FmFeatureOptions *options,
                       const FmReporter *reporter, GError **error);

/* For features that were loaded: see fm_features_open_model. */
bool fm_network_open(FmFeatures *network, const FmPool *pool, const char *path, GError **error);

/* The path of the model, which is open. */
const char *fm_network_path(const FmFeatures *network);

/* The size that the pool had when the features were fitted. */
size_t fm_network_fitted_items(const FmFeatures *network);

extern const FmExtractor fm_extractor_network;
