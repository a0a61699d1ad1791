/* Describing the items of a pool, on all cores and in bounded memory. */
#pragma once

#include "features/features_private.h"

/* What a projection is fitted to. */
typedef struct {
    const GArray *ids;     /* of uint32_t, ascending */
    FmMatrix descriptions; /* one for each id */
    FmMatrix differences;  /* between two variants, for some of them */
} FmDescribed;

void fm_described_clear(FmDescribed *described);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmDescribed, fm_described_clear)

/* Fills the matrices of `sample`, for features that have a basis and a kind that varies. */
bool fm_extract_describe(const FmFeatures *features, const FmPool *pool, FmDescribed *sample,
                         const FmReporter *reporter, GError **error);

/* The vectors of the items from `first` on. Those in `known`, if any, are not read again. */
bool fm_extract_vectors(const FmFeatures *features, const FmPool *pool, size_t first,
                        const FmDescribed *known, FmMatrix *vectors, const FmReporter *reporter,
                        GError **error);
