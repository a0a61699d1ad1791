/* Statistics of a patch's first and second derivatives at one scale. None of them changes when the
 * patch is turned or mirrored. */
#pragma once

#include "features/band_components.h"

enum {
    FM_GRADIENT_ENERGIES = 2 * FM_CHANNELS + 1,
    FM_GRADIENT_COLOURS = FM_CHANNELS * (FM_CHANNELS + 1) / 2,
    FM_GRADIENT_MAPS = FM_CHANNELS + 4,
    FM_GRADIENT_COVARIANCE = FM_GRADIENT_MAPS * (FM_GRADIENT_MAPS + 1) / 2,
};

/* Maps of width x height values, in the arena. */
typedef struct {
    size_t width, height;
    float *value[FM_CHANNELS];
    float *gradient[FM_CHANNELS]; /* twice the size: along x, then along y */
    float *magnitude[FM_CHANNELS];
    float *laplacian[FM_CHANNELS];
    float *saddle; /* the difference between the principal curvatures of brightness */
} FmGradients;

/* The channels have a margin. */
FmGradients fm_gradients_of(const FmPlane channels[FM_CHANNELS], FmArena *arena);

/* A plane of half the size, which shows where channel 0 is steep (0), where it is curved (1) and
 * where it is bright (2). Its texture is the arrangement of the patch's texture. */
FmPlane fm_gradients_envelope(const FmGradients *gradients, size_t which, FmArena *arena);

/* How rough each channel is. */
void fm_gradients_energies(const FmGradients *gradients, float out[FM_GRADIENT_ENERGIES]);

/* Which colours change together at an edge. */
void fm_gradients_colours(const FmGradients *gradients, float out[FM_GRADIENT_COLOURS]);

/* The region covariance (Tuzel et al.) of colour, gradient magnitude and curvature. This one uses
 * up the maps, so it comes last. */
void fm_gradients_covariance(const FmGradients *gradients, FmArena *arena,
                             float out[FM_GRADIENT_COVARIANCE]);

/* The structure tensor's coherence: how far edges agree in direction, and how evenly they are
 * spread, in cells of 2, 4, ... 2^sizes pixels per side and in the whole patch, which is at least
 * as large. */
void fm_gradients_coherence(const FmGradients *gradients, size_t sizes, FmArena *arena, float *out);

static inline size_t fm_gradients_coherence_count(size_t sizes)
{
    return 3 * sizes + 1;
}
