#include "features/lbp.h"

#include "base/parallel.h"

enum {
    RING = 8
};

FM_VECTORIZED void fm_lbp_histogram(const FmPlane *plane, size_t radius, FmArena *arena,
                                    float shares[FM_LBP_BINS])
{
    const ptrdiff_t right = (ptrdiff_t)radius, down = right * (ptrdiff_t)plane->stride;
    const ptrdiff_t ring[RING] = {right,  right + down,  down,  down - right,
                                  -right, -right - down, -down, right - down};
    const FmPlane bins = fm_plane_new(arena, plane->width, plane->height);
    for (size_t y = 0; y < bins.height; y++) {
        const float *from = fm_plane_row(plane, y);
        float *to = fm_plane_row(&bins, y);
#pragma omp simd
        for (size_t x = 0; x < bins.width; x++) {
            const float *pixel = from + x, level = *pixel - FM_SAME_LEVEL;
            int bright = 0, changes = 0, previous = pixel[ring[RING - 1]] >= level;
#pragma GCC unroll 8
            for (size_t i = 0; i < RING; i++) {
                const int bit = pixel[ring[i]] >= level;
                bright += bit;
                changes += bit ^ previous;
                previous = bit;
            }
            to[x] = (float)(changes <= 2 ? bright : FM_LBP_BINS - 1);
        }
    }

    const size_t area = fm_plane_area(&bins);
    for (int bin = 0; bin < FM_LBP_BINS; bin++) {
        unsigned count = 0;
        for (size_t i = 0; i < area; i++)
            count += bins.origin[i] == (float)bin;
        shares[bin] = (float)count / (float)area;
    }
}
