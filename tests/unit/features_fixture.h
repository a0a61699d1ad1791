/* Random planes and patches, and a comparison by residual. */
#pragma once

#include "base/random.h"
#include "features/plane.h"

#include <math.h>

static inline void fill_randomly(float *values, size_t count, double low, double high,
                                 FmRandom *random)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(low + (high - low) * fm_random_unit(random));
}

/* Of whole grey levels, so that there are ties. */
static inline FmPatch random_patch(FmArena *arena, size_t width, size_t height, size_t bands,
                                   FmRandom *random)
{
    const FmPatch patch = fm_patch_new(arena, width, height, bands);
    for (size_t i = 0; i < width * height * bands; i++)
        patch.planes[i] = (float)(100 + i % width + fm_random_below(random, 40));
    return patch;
}

/* With a margin. */
static inline FmPlane random_plane(FmArena *arena, size_t width, size_t height, FmRandom *random)
{
    const FmPatch patch = random_patch(arena, width, height, 1, random);
    const FmPlane plane = fm_plane_of_band(&patch, 0);
    return fm_plane_mirror(arena, &plane, 0);
}

static inline FmMatrix random_matrix(size_t rows, size_t columns, FmRandom *random)
{
    const FmMatrix matrix = fm_matrix_new(rows, columns);
    fill_randomly(matrix.data, rows * columns, -1, 1, random);
    return matrix;
}

/* Reads into the margin too. */
static inline double pixel(const FmPlane *plane, ptrdiff_t x, ptrdiff_t y)
{
    return plane->origin[y * (ptrdiff_t)plane->stride + x];
}

/* The tolerance is absolute below 1, and relative above. NaN fails. */
#define assert_near(found, expected, tolerance) \
    g_assert_cmpfloat_with_epsilon(found, expected, (tolerance)*MAX(1, fabs((double)(expected))))
