/* A mark on a plain ground, light on dark or dark on light. */
#pragma once

#include "features/extractor.h"

/* How far each pixel's brightness lies from the ground's, towards the mark; never negative. The
 * rows have no gaps. */
FmPlane fm_foreground_of(const FmBasis *basis, const FmPatch *patch, FmArena *arena);

/* Whether most of the specimens are marks that only their shapes tell apart. `framed` is from
 * tight_crop.h. */
bool fm_ink_is_all_there_is(const FmBasis *basis, const FmPatchSample *specimens, bool framed);
