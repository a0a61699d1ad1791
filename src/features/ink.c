#include "features/ink.h"

#include "base/parallel.h"
#include "features/bands.h"
#include "features/sums.h"

#include <math.h>

enum {
    GREY_LEVELS = 256,
    SMALLEST_MARK = 5, /* pixels a side */
};

/* A texture strays from its border's median about as far at the border as anywhere. A mark's border
 * strays less than this share of the mean. */
static const float QUIET_BORDER = 0.6F;
static const float FAINTEST_MARK = 16; /* grey levels */
static const float SHARE_OF_MARKS = 0.7F;

/* The pixels of the top, bottom, left and right edge, corners twice. */
static float *border_of(const FmPlane *plane, FmScratch *scratch, size_t *count)
{
    *count = 2 * (plane->width + plane->height);
    float *border = fm_scratch_take(scratch, *count), *next = border;
    for (size_t x = 0; x < plane->width; x++) {
        *next++ = fm_plane_row(plane, 0)[x];
        *next++ = fm_plane_row(plane, plane->height - 1)[x];
    }
    for (size_t y = 0; y < plane->height; y++) {
        *next++ = fm_plane_row(plane, y)[0];
        *next++ = fm_plane_row(plane, y)[plane->width - 1];
    }
    return border;
}

/* The median to a grey level. Between two middle values it takes the one further from `mean`, so
 * that a negative gives the same ink. */
static float ground_of(const float *border, size_t count, float mean)
{
    unsigned counts[GREY_LEVELS] = {0};
    for (size_t i = 0; i < count; i++)
        counts[(size_t)CLAMP(border[i] + 0.5F, 0, GREY_LEVELS - 1)]++;
    size_t low = 0, below = counts[0];
    while (below < count / 2)
        below += counts[++low];
    size_t high = low;
    while (below <= count / 2)
        below += counts[++high];
    return (float)(2 * mean > (float)(low + high) ? low : high);
}

/* Brightness less the ground's. */
FM_VECTORIZED static FmPlane relief_of(const FmMatrix *mix, const FmPatch *patch,
                                       FmScratch *scratch)
{
    const FmPlane plane = fm_bands_component(mix, 0, patch, scratch);
    const size_t area = fm_plane_area(&plane);
    size_t count;
    const float *border = border_of(&plane, scratch, &count);
    const float ground = ground_of(border, count, fm_mean(plane.origin, area));
    for (size_t i = 0; i < area; i++)
        plane.origin[i] -= ground;
    return plane;
}

FM_VECTORIZED FmPlane fm_ink_of(const FmMatrix *mix, const FmPatch *patch, FmScratch *scratch)
{
    const FmPlane ink = relief_of(mix, patch, scratch);
    const size_t area = fm_plane_area(&ink);
    /* Strong pixels decide which way the mark lies, not a shadow on the paper. */
    float lean = 0;
#pragma omp simd reduction(+ : lean)
    for (size_t i = 0; i < area; i++)
        lean += ink.origin[i] * fabsf(ink.origin[i]);
    const float sign = copysignf(1, lean);
    for (size_t i = 0; i < area; i++)
        ink.origin[i] = MAX(sign * ink.origin[i], 0);
    return ink;
}

bool fm_ink_is_all_there_is(const FmMatrix *mix, const FmSpecimens *specimens)
{
    g_autoptr(FmScratch) scratch = fm_scratch_new();
    size_t judged = 0, marks = 0;
    for (size_t i = 0; i < specimens->count; i++) {
        fm_scratch_reset(scratch);
        const FmPlane relief = relief_of(mix, &specimens->patches[i], scratch);
        const size_t area = fm_plane_area(&relief);
        for (size_t j = 0; j < area; j++)
            relief.origin[j] = fabsf(relief.origin[j]);
        const float peak = fm_largest(relief.origin, area);
        if (peak < 1)
            continue; /* a blank says nothing either way */
        size_t count;
        const float *border = border_of(&relief, scratch, &count);
        judged++;
        marks += MIN(relief.width, relief.height) >= SMALLEST_MARK && peak >= FAINTEST_MARK &&
                 fm_mean(border, count) < QUIET_BORDER * fm_mean(relief.origin, area);
    }
    return (float)marks > SHARE_OF_MARKS * (float)judged && fm_bands_have_one_hue(specimens);
}
