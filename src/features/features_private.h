/* The inside of FmFeatures, for the files that fit, apply and store it. */
#pragma once

#include "features/extractor.h"
#include "features/features.h"

struct FmFeatures {
    const FmExtractor *kind; /* NULL for embeddings */
    size_t dimensions;       /* of a vector */
    FmBasis basis;           /* empty for embeddings */
    FmMatrix projection;     /* empty if a description is only scaled */
};

/* NULL if there is no such kind. */
const FmExtractor *fm_extractor_find(const char *name);

/* The vector for a description, or for an embedding. */
void fm_fitted_vector(const FmFeatures *features, const float *description, float *vector);

/* The length of a description that fm_fitted_vector takes. */
size_t fm_fitted_description_size(const FmFeatures *features);
