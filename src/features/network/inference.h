/* Running a model on the items of a pool. */
#pragma once

#include "features/extractor.h"
#include "features/network/model_file.h"

typedef struct {
    const FmModelFile *model;
    size_t side; /* an item is given to the model at about this many pixels across */
    const FmBatch *batch;
    /* Gets the differences between items and their turned or mirrored copies. It has the columns
     * of a description, and may have no rows. */
    FmMatrix differences;
} FmInference;

/* Runs the model on a patch without nodata, resized to about `width` by `height` unless the model
 * has a size of its own. The caller frees the values of the maps. */
bool fm_inference_run(const FmInference *job, const FmPatch *patch, double width, double height,
                      FmArena *arena, FmFeatureMap *maps, GError **error);

/* A picture's description has each channel's mean and standard deviation over a feature map, layer
 * by layer, and then the vectors as they are. */
bool fm_inference_pictures(const FmInference *job, GError **error);

/* A region's description has the mean of each feature map over its pixels. There are no variants.
 */
bool fm_inference_regions(const FmInference *job, GError **error);

/* The ids, ascending, of about `count` regions that fill the tiles which the model is run on. */
GArray *fm_inference_sample_tiles(const FmInference *job, const FmPool *pool, size_t count,
                                  uint64_t seed);

#define FM_INFERENCE_STAGE "running the model"
