/* A mark on a plain ground, light on dark or dark on light. */
#pragma once

#include "features/kind.h"

/* How far each pixel's brightness lies from the ground's, towards the mark; never negative. The
 * rows have no gaps. */
FmPlane fm_ink_of(const FmMatrix *mix, const FmPatch *patch, FmScratch *scratch);

/* Whether most of the specimens are marks that only their shapes tell apart. */
bool fm_ink_is_all_there_is(const FmMatrix *mix, const FmSpecimens *specimens);
