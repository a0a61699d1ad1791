/* A glyph on a plain background, light on dark or dark on light. */
#pragma once

#include "features/descriptor.h"

/* How far each pixel's brightness lies from the background's, towards the glyph; never negative.
 * The rows have no gaps. */
FmPlane fm_foreground_of(const FmDescriptorParams *params, const FmPatch *patch, FmArena *arena);

/* Whether most of the sampled patches are glyphs that only their shapes tell apart. `tight` is from
 * fm_tight_crop_detect. */
bool fm_foreground_is_glyphs(const FmDescriptorParams *params, const FmPatchSample *sample,
                             bool tight);

typedef struct {
    bool tight;       /* the patches have two tones, and one of them prefers the corners */
    int32_t ink_side; /* see FmDescriptorParams */
} FmTightCrop;

FmTightCrop fm_tight_crop_detect(const FmMatrix *mix, const FmPatchSample *sample);
