/* Making up the pixels that a patch lacks. */
#pragma once

#include "pool/pixels.h"

/* Replaces the patch's fill, which is NaN, in place. */
void fm_inpaint(const FmPatch *patch);
