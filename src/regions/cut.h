/* Cutting scenes into regions, and a region into parts. */
#pragma once

#include "base/reporter.h"
#include "regions/outlines.h"
#include "regions/plan.h"

/* An array with the FmOutlines of each scene, which it owns. A scene's outlines depend on its
 * pixels and the plan alone. */
GPtrArray *fm_regions_cut(const FmImagery *imagery, const FmRegionPlan *plan,
                          const FmReporter *reporter, GError **error);

/* Splits the pixels of a window that are `inside` into connected parts along their strongest inner
 * edges: `wanted` parts, unless there are fewer pixels, or more separate pieces. `parts` gets the
 * part at each pixel of the window or FM_NO_REGION, and `count` their number. */
bool fm_region_split(const FmImagery *imagery, const FmRegionPlan *plan, FmWindow window,
                     const bool *inside, size_t wanted, uint32_t *parts, size_t *count,
                     GError **error);
