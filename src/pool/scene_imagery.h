/* A pool's scenes as the region code reads them: any window, stretched, from any thread. */
#pragma once

#include "pool/scan/area_of_interest.h"
#include "regions/imagery.h"

typedef struct FmSceneImagery FmSceneImagery;

/* Scene 0 is the source `first`. `area`, if not NULL, becomes the imagery's mask. */
FmSceneImagery *fm_scene_imagery_new(const FmPool *pool, size_t first,
                                     const FmAreaOfInterest *area);
void fm_scene_imagery_free(FmSceneImagery *scenes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmSceneImagery, fm_scene_imagery_free)

const FmImagery *fm_scene_imagery(const FmSceneImagery *scenes);
