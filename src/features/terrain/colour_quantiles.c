#include "features/terrain/colour_quantiles.h"

#include "features/band_components.h"
#include "linalg/vector.h"

#include <math.h>

enum {
    MOST_PIXELS = 16 * 16, /* a larger patch is halved until it has no more */
    BINS = 128,
};

static const float SHARES[FM_COLOUR_QUANTILES] = {0.05F, 0.25F, 0.5F, 0.75F, 0.95F};
/* Added before the logarithm, so that noise in the dark is not magnified. */
static const float GLARE = 16;

static FmPatch logarithms_of(const FmPatch *patch, FmArena *arena)
{
    FmPatch logarithms = {.bands = patch->bands};
    for (size_t band = 0; band < patch->bands; band++) {
        FmPlane plane = fm_plane_of_band(patch, band);
        while (fm_plane_area(&plane) > MOST_PIXELS && MIN(plane.width, plane.height) > 1)
            plane = fm_plane_halve(arena, &plane);
        const size_t area = fm_plane_area(&plane);
        if (band == 0)
            logarithms = fm_patch_new(arena, plane.width, plane.height, patch->bands);
        for (size_t i = 0; i < area; i++)
            logarithms.planes[band * area + i] = logf(MAX(plane.origin[i], 0) + GLARE);
    }
    return logarithms;
}

/* From a histogram between the least and the largest value: far quicker than a sort. */
static void quantiles(const float *values, size_t count, float out[FM_COLOUR_QUANTILES])
{
    const float low = fm_minimum(values, count), high = fm_maximum(values, count);
    const float width = (high - low + FLT_EPSILON) / BINS;
    unsigned counts[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        counts[MIN((int)((values[i] - low) / width), BINS - 1)]++;

    unsigned bin = 0, below = 0;
    for (size_t q = 0; q < FM_COLOUR_QUANTILES; q++) {
        const float rank = SHARES[q] * (float)count;
        while ((float)(below + counts[bin]) < rank)
            below += counts[bin++];
        out[q] = low + width * ((float)bin + (rank - (float)below) / (float)counts[bin]);
    }
}

void fm_colour_quantiles(const FmMatrix *mix, const FmPatch *patch, FmArena *arena, float *out)
{
    const FmPatch logarithms = logarithms_of(patch, arena);
    for (size_t c = 0; c < mix->rows; c++) {
        const FmPlane component = fm_bands_component(mix, c, &logarithms, arena);
        quantiles(component.origin, fm_plane_area(&component), out + c * FM_COLOUR_QUANTILES);
    }
}
