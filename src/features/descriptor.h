/* A descriptor is a hand-made function from one patch to many numbers (feature_groups.h), its
 * description. patch_extractor.c runs it over a pool. */
#pragma once

#include "features/feature_groups.h"
#include "features/plane.h"

enum {
    /* A patch is scaled down to the area of the pool's typical patch before a descriptor sees it,
     * but to no fewer pixels than the first of these, and no more than the second. */
    FM_UNSCALED_PATCH_AREA = 128 * 128,
    FM_MAX_PATCH_AREA = 160 * 160,
};

/* Where the ink's side is known, the background is taken to have at least this share of a border.
 */
#define FM_LEAST_BACKGROUND 0.1F

/* What is fitted to a pool before any patch can be described. */
typedef struct {
    size_t width, height; /* of the typical patch */
    FmMatrix mix;         /* components x bands: see band_components.h */
    FmMatrix filters;     /* see filter_bank.h; empty if the descriptor has none */
    /* 1 if a pool's ink is lighter than the background and -1 if darker, where it covers too much
     * of the border for a patch to show that by itself. Otherwise 0. */
    int32_t ink_side;
} FmDescriptorParams;

/* A few patches, of at most FM_MAX_PATCH_AREA pixels each, held in memory to fit the parameters to.
 */
typedef struct {
    FmPatch *patches;
    size_t count;
} FmPatchSample;

typedef struct {
    FmFeatureGroups (*groups)(const FmDescriptorParams *params);
    void (*describe)(const FmDescriptorParams *params, const FmPatch *patch, FmArena *arena,
                     float *out);
    /* Data augmentation: a patch of the same class. Variants 2k and 2k + 1 differ as a class's
     * members do by chance, which the projection learns to overlook. NULL if the description itself
     * is the vector. */
    FmPatch (*augment)(const FmPatch *patch, size_t variant, FmArena *arena);
    /* Both NULL if the descriptor has no filters. */
    FmMatrix (*learn_filters)(const FmDescriptorParams *params, const FmPatchSample *sample,
                              uint64_t seed);
    bool (*filters_fit)(const FmDescriptorParams *params);
} FmDescriptor;

extern const FmDescriptor fm_descriptor_terrain, fm_descriptor_glyph, fm_descriptor_color_lbp,
    fm_descriptor_pixels;
