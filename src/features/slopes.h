/* Statistics of a patch's first and second derivatives at one scale. None of them changes when the
 * patch is turned or mirrored. */
#pragma once

#include "features/bands.h"

enum {
    FM_SLOPE_ENERGIES = 2 * FM_CHANNELS + 1,
    FM_SLOPE_COLOURS = FM_CHANNELS * (FM_CHANNELS + 1) / 2,
    FM_SLOPE_TRAITS = FM_CHANNELS + 4,
    FM_SLOPE_RELATIONS = FM_SLOPE_TRAITS * (FM_SLOPE_TRAITS + 1) / 2,
};

/* Maps of width x height values, in the scratch. */
typedef struct {
    size_t width, height;
    float *value[FM_CHANNELS];
    float *gradient[FM_CHANNELS]; /* twice the size: along x, then along y */
    float *steepness[FM_CHANNELS];
    float *laplacian[FM_CHANNELS];
    float *saddle; /* the difference between the principal curvatures of brightness */
} FmSlopes;

/* The channels have a margin. */
FmSlopes fm_slopes_of(const FmPlane channels[FM_CHANNELS], FmScratch *scratch);

/* A plane of half the size, which shows where channel 0 is steep (0), where it is curved (1) and
 * where it is bright (2). Its texture is the arrangement of the patch's texture. */
FmPlane fm_slopes_envelope(const FmSlopes *slopes, size_t which, FmScratch *scratch);

/* How rough each channel is. */
void fm_slopes_energies(const FmSlopes *slopes, float out[FM_SLOPE_ENERGIES]);

/* Which colours change together at an edge. */
void fm_slopes_colours(const FmSlopes *slopes, float out[FM_SLOPE_COLOURS]);

/* How colour, steepness and curvature go together. This one uses up the maps, so it comes last. */
void fm_slopes_relations(const FmSlopes *slopes, FmScratch *scratch, float out[FM_SLOPE_RELATIONS]);

/* How far edges agree in direction, and how evenly they are spread, in cells of 2, 4, ... 2^sizes
 * pixels a side and in the whole patch, which is at least as large. */
void fm_slopes_order(const FmSlopes *slopes, size_t sizes, FmScratch *scratch, float *out);

static inline size_t fm_slopes_order_count(size_t sizes)
{
    return 3 * sizes + 1;
}
