/* The parts of a pool that features are fitted to. Their size does not grow with the pool's. */
#pragma once

#include "features/descriptor.h"

/* The ids, ascending, of up to `most` items that differ from each other: a GArray of uint32_t. */
GArray *fm_sample_draw(const FmPool *pool, size_t most, uint64_t seed);

/* The size of the item of median area, within FM_MAX_PATCH_AREA. */
void fm_sample_typical_size(const FmPool *pool, const GArray *ids, size_t *width, size_t *height);

/* The patch as the descriptors see it: without nodata, and scaled down if it is large. */
FmPatch fm_sample_prepare(const FmDescriptorParams *params, const FmPatch *patch, FmArena *arena);

/* Reads a few of the items, evenly spread over the list. */
bool fm_patch_sample_read(const FmDescriptorParams *params, const FmPool *pool, const GArray *ids,
                          FmPatchSample *sample, const FmReporter *reporter, GError **error);

void fm_patch_sample_clear(FmPatchSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmPatchSample, fm_patch_sample_clear)
