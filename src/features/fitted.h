/* The inside of FmFeatures, for the files that fit, apply and store it. */
#pragma once

#include "features/features.h"
#include "features/kind.h"

struct FmFeatures {
    const FmKind *kind; /* NULL for embeddings */
    size_t dimensions;  /* of a vector */
    FmBasis basis;
    FmMatrix projection; /* empty if the kind has none */
};

/* NULL if there is no such kind. */
const FmKind *fm_kind_find(const char *name);
