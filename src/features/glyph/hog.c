#include "features/glyph/hog.h"

#include "base/parallel.h"
#include "linalg/vector.h"

#include <glib.h>
#include <math.h>

enum {
    CANVAS = FM_CANVAS_SIDE,
    GRID = FM_HOG_GRID,
    DIRECTIONS = FM_HOG_DIRECTIONS,
    LINE = DIRECTIONS * CANVAS,
};

static const float REACH = 1.5F; /* of a grid point, in cells */

/* max(value, 0), in a form that the compiler does not turn into a branch. */
static inline float positive(float value)
{
    return (value + fabsf(value)) / 2;
}

/* Splits each Sobel gradient of a row into its parts along the two nearest of the 8 directions. */
static inline void split_gradients(const float *above, const float *middle, const float *below,
                                   float parts[DIRECTIONS][CANVAS])
{
#pragma omp simd
    for (size_t x = 0; x < CANVAS; x++) {
        const float rising = above[x + 2] - below[x], falling = below[x + 2] - above[x];
        const float gx = falling + rising + 2 * (middle[x + 2] - middle[x]);
        const float gy = falling - rising + 2 * (below[x + 1] - above[x + 1]);
        const float right = positive(gx), left = positive(-gx);
        const float down = positive(gy), up = positive(-gy);
        parts[0][x] = positive(gx - fabsf(gy));
        parts[1][x] = MIN(right, down) * (float)G_SQRT2;
        parts[2][x] = positive(gy - fabsf(gx));
        parts[3][x] = MIN(left, down) * (float)G_SQRT2;
        parts[4][x] = positive(-gx - fabsf(gy));
        parts[5][x] = MIN(left, up) * (float)G_SQRT2;
        parts[6][x] = positive(-gy - fabsf(gx));
        parts[7][x] = MIN(right, up) * (float)G_SQRT2;
    }
}

/* A bell, near a Gaussian with a deviation of half a cell, around a point of the grid. */
static inline float nearness(int point, int pixel)
{
    const float cells = ((float)pixel + 0.5F) * GRID / CANVAS - ((float)point + 0.5F);
    const float fall = MAX(1 - cells * cells / (REACH * REACH), 0);
    return (fall * fall) * (fall * fall);
}

FM_VECTORIZED void fm_hog_describe(const FmCanvas *canvas, float out[FM_HOG_SIZE])
{
    float bell[GRID][CANVAS];
    for (int point = 0; point < GRID; point++)
        for (int pixel = 0; pixel < CANVAS; pixel++)
            bell[point][pixel] = nearness(point, pixel);

    float rows[GRID][DIRECTIONS][CANVAS] = {0};
    for (size_t y = 0; y < CANVAS; y++) {
        float parts[DIRECTIONS][CANVAS];
        split_gradients(canvas->ink[y], canvas->ink[y + 1], canvas->ink[y + 2], parts);
        for (size_t point = 0; point < GRID; point++)
            if (bell[point][y] > 0)
                fm_add_scaled((float *)rows[point], (float *)parts, bell[point][y], LINE);
    }

    /* Grid rows and directions side by side, to be summed along x all at once. */
    float columns[CANVAS][GRID * DIRECTIONS];
    for (size_t i = 0; i < (size_t)GRID * DIRECTIONS; i++)
        for (size_t x = 0; x < CANVAS; x++)
            columns[x][i] = rows[i / DIRECTIONS][i % DIRECTIONS][x];
    memset(out, 0, FM_HOG_SIZE * sizeof(float));
    for (size_t point = 0; point < GRID; point++)
        for (size_t x = 0; x < CANVAS; x++)
            if (bell[point][x] > 0)
                fm_add_scaled(out + point * GRID * DIRECTIONS, columns[x], bell[point][x],
                              G_N_ELEMENTS(columns[x]));

    /* The power 3/8, which evens out the variance of strong and weak outlines. */
    for (size_t i = 0; i < FM_HOG_SIZE; i++) {
        const float fourth_root = sqrtf(sqrtf(out[i]));
        out[i] = fourth_root * sqrtf(fourth_root);
    }
}
