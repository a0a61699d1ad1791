/* What every kind of features provides. A kind describes a patch by many numbers
 * (feature_groups.h), and the projection (projection.h) makes a short vector of them. */
#pragma once

#include "features/feature_groups.h"
#include "features/plane.h"

enum {
    /* Larger patches are scaled down to this many pixels before a kind sees them. */
    FM_MAX_PATCH_AREA = 128 * 128
};

/* Where the ink's side is known, the ground is taken to have at least this share of a border. */
#define FM_LEAST_GROUND 0.1F

/* What is fitted to a pool before any patch can be described. */
typedef struct {
    size_t width, height; /* of the typical patch */
    FmMatrix mix;         /* components x bands: see band_components.h */
    FmMatrix filters;     /* see filter_bank.h; empty for most kinds */
    /* 1 if a pool's ink is lighter than the ground and -1 if darker, where it covers too much of
     * the border for a patch to show that by itself. Otherwise 0. */
    int32_t ink_side;
} FmBasis;

/* A few patches, of at most FM_MAX_PATCH_AREA pixels each, held in memory to fit a basis to. */
typedef struct {
    FmPatch *patches;
    size_t count;
} FmPatchSample;

typedef struct {
    const char *name;
    FmFeatureGroups (*layout)(const FmBasis *basis);
    void (*describe)(const FmBasis *basis, const FmPatch *patch, FmArena *arena, float *out);
    /* A patch of the same class. Variants 2k and 2k + 1 differ as a class's members do by chance,
     * which the projection learns to overlook. NULL if the description itself is the vector. */
    FmPatch (*vary)(const FmPatch *patch, size_t variant, FmArena *arena);
    /* Both NULL if the kind has no filters. */
    FmMatrix (*learn_filters)(const FmBasis *basis, const FmPatchSample *specimens, uint64_t seed);
    bool (*filters_fit)(const FmBasis *basis);
} FmExtractor;

extern const FmExtractor fm_extractor_terrain, fm_extractor_glyph, fm_extractor_color_lbp,
    fm_extractor_pixels;
