/* A glyph on a plain background, light on dark or dark on light. */
#pragma once

#include "features/descriptor.h"

/* How far each pixel's brightness lies from the background's, towards the glyph; never negative.
 * The rows have no gaps. */
FmPlane fm_foreground_of(const FmDescriptorParams *params, const FmPatch *patch, FmArena *arena);

/* Whether most of the sampled patches are glyphs that only their shapes tell apart. `tight` is from
 * tight_crop.h. */
bool fm_foreground_is_glyphs(const FmDescriptorParams *params, const FmPatchSample *sample,
                             bool tight);
