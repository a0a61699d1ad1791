/* Inpainting: filling a patch's nodata from the pixels beside it. */
#pragma once

#include "pool/pixels.h"

/* Replaces the patch's nodata, which is NaN, in place. */
void fm_inpaint(const FmPatch *patch);
