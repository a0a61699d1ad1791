/* Scenes that are to be regions are first scanned as a grid of patches, which gives the pool their
 * previews and its stretch. Regions then take the place of those patches. */
#pragma once

#include "pool/scan/probe.h"

/* Sets the rules' `regions` and `region_size` from --regions as typed, or NULL. If they say to cut
 * regions, it also sets the patch and stride of the grid. */
bool fm_regions_resolve(GArray *probes, const FmScanOptions *options, FmProbeRules *rules,
                        GError **error);

/* Cuts the sources from `first` on, and drops those that have no region. The first scan of a pool
 * fits its plan. `path` is the first that the user named. */
bool fm_regions_replace_patches(FmPool *pool, size_t first, const FmProbeRules *rules,
                                const char *path, GError **error);
