/* An extractor gives each item a description: a row of numbers. features.c has the table of them,
 * and makes vectors of the descriptions, by the projection (projection.h) if there is one.
 *
 * A stored extractor must describe an item the same way for ever. Other numbers need another name.
 */
#pragma once

#include "features/descriptor.h"
#include "features/features.h"

typedef struct FmExtractor FmExtractor;

struct FmFeatures {
    const FmExtractor *extractor;
    void *state; /* the extractor's own, or NULL */
    size_t description_size;
    FmMatrix projection; /* empty if a description is only scaled to unit length */
    /* With a model: the network's own features, and the projection that joins their vectors. */
    FmFeatures *network;
    FmMatrix join;
};

/* Items to describe. The extractor reads them in any order, on any threads, and in groups of the
 * size that suits it. */
typedef struct {
    const FmPool *pool;
    const uint32_t *ids; /* ascending */
    size_t count;
    const char *embeddings; /* the user's file, or NULL */
    const FmReporter *reporter;
    /* Called once per item, with its place in `ids`. Calls may run at once. */
    void (*receive)(void *data, size_t index, const float *description);
    void *data;
} FmBatch;

/* The items that fitting has described on its way, and that need not be read again. */
typedef struct {
    GArray *ids;           /* of uint32_t, ascending */
    FmMatrix descriptions; /* one per id */
} FmDescribed;

/* The batch of known->ids that fills known->descriptions. */
FmBatch fm_batch_to_keep(const FmPool *pool, FmDescribed *known, const FmReporter *reporter);

/* The array "features.sizes" of a session. */
typedef struct {
    uint64_t dimensions;    /* of a vector */
    uint64_t width, height; /* of the patch that the extractor expects, or 0 */
} FmStoredSizes;

#define FM_STORED_SIZES "features.sizes"

struct FmExtractor {
    const char *name;
    const FmDescriptor *descriptor; /* NULL unless it is one of patch_extractor.c */

    /* Sets the state, the description's size and the projection. `known` starts empty. */
    bool (*fit)(FmFeatures *features, const FmPool *pool, const FmFeatureOptions *options,
                FmDescribed *known, const FmReporter *reporter, GError **error);
    /* Fails if the batch, even an empty one, does not suit the features. */
    bool (*describe)(const FmFeatures *features, const FmBatch *batch, GError **error);

    /* All NULL if there is no state. What `load` reads is untrusted, and it checks the state
     * against the description's size. */
    void (*save)(const FmFeatures *features, FmStoredSizes *sizes, FmNamedArrays *arrays);
    bool (*load)(FmFeatures *features, FmStoredSizes sizes, FmNamedArrays *arrays, GError **error);
    void (*free_state)(void *state);
};

extern const FmExtractor fm_extractor_terrain, fm_extractor_glyph, fm_extractor_color_lbp,
    fm_extractor_pixels, fm_extractor_region, fm_extractor_embeddings;
