/* What is decided once, from a sample of the scenes, about how all are cut and described. */
#pragma once

#include "base/named_arrays.h"
#include "regions/imagery.h"

enum {
    FM_REGION_SIZE_AUTO = 0,
    FM_MIN_REGION_SIZE = 2,
    FM_MAX_REGION_SIZE = 128,
};

typedef struct {
    FmMatrix mix;    /* see imagery.h */
    uint32_t size;   /* N */
    float tolerance; /* see merge.h; such that the mean area of a region is N^2 */
    bool upright;    /* the scenes are camera frames, with an up and a down */
} FmRegionPlan;

/* There is at least one scene. On failure too, the caller clears the plan. */
bool fm_region_plan_fit(FmRegionPlan *plan, const FmImagery *imagery, uint32_t size,
                        GError **error);
FmRegionPlan fm_region_plan_copy(const FmRegionPlan *plan);
void fm_region_plan_clear(FmRegionPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmRegionPlan, fm_region_plan_clear)

/* Arrays named "pool.regions.*". */
void fm_region_plan_save(const FmRegionPlan *plan, FmNamedArrays *arrays);
bool fm_region_plan_load(FmRegionPlan *plan, FmNamedArrays *arrays, size_t bands, GError **error);
