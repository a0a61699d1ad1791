/* Quantiles of a patch's colours, whatever their arrangement. */
#pragma once

#include "features/plane.h"

enum {
    FM_COLOUR_QUANTILES = 5
};

/* FM_COLOUR_QUANTILES numbers for each row of the mix. It is applied to the bands' logarithms,
 * where a contrast is a ratio of bands and stays the same in sun and in shade. */
void fm_colour_quantiles(const FmMatrix *mix, const FmPatch *patch, FmArena *arena, float *out);
