/* Local binary patterns, in their rotation-invariant uniform form (Ojala et al.). */
#pragma once

#include "features/plane.h"

enum {
    FM_LBP_BINS = 10
};

/* Compares each pixel with the 8 on a square ring around it; the plane has a margin of `radius`.
 * Where those that are at least as bright form one arc, the pixel counts in the bin of that arc's
 * length, 0 to 8, and otherwise in the last. Gives each bin's share of the pixels. */
void fm_lbp_histogram(const FmPlane *plane, size_t radius, FmArena *arena,
                      float shares[FM_LBP_BINS]);
