/* Draws the audit's stratified random sample, one unit at a time, so that it can stop anywhere. */
#pragma once

#include "assess/population.h"

typedef struct FmSampler FmSampler;

/* The strata are the classes of the export as it is now, and stay so while the session changes. */
FmSampler *fm_sampler_new(FmSession *session);
void fm_sampler_free(FmSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmSampler, fm_sampler_free)

/* Appends to `units` up to `wanted` that are not in it, and counts them. Each has the class of its
 * stratum as its label. Items are claimed, in addition to those that the session has claimed. The
 * same seed and units give the same draws. */
size_t fm_sampler_draw(FmSampler *sampler, uint64_t seed, GArray *units, size_t wanted);

/* The session's next units, which are then all that it has claimed; a new array of FmSampleUnit. */
GArray *fm_sampler_next(FmSampler *sampler, size_t wanted);
