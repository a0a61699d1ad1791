#include "image/resample.h"

#include "base/parallel.h"
#include "linalg/vector.h"

#include <math.h>

enum {
    ALPHA = 3
};

/* Along one axis: new pixel i is the sum over t < taps of weights[i * taps + t] times old pixel
 * first[i] + t. */
typedef struct {
    size_t taps;
    size_t *first;
    float *weights;
} Filter;

FmPicture fm_picture_new(size_t width, size_t height)
{
    return (FmPicture){width, height, g_malloc_n(width * height, FM_RGBA)};
}

void fm_picture_clear(FmPicture *picture)
{
    g_free(picture->rgba);
    *picture = (FmPicture){0};
}

void fm_picture_free(void *picture)
{
    fm_picture_clear(picture);
    g_free(picture);
}

/* The share of new pixel i that old pixel j covers, when the `length` old pixels from `start` on
 * become `count` new ones. Positions are scaled by `count`, so that whole numbers stay exact. */
static float coverage(size_t i, size_t j, double start, double length, size_t count)
{
    const double begin = start * (double)count + length * (double)i;
    const double covered =
        MIN(begin + length, (double)((j + 1) * count)) - MAX(begin, (double)(j * count));
    return (float)(MAX(covered, 0) / length);
}

static Filter make_filter(double start, double length, size_t old_count, size_t new_count)
{
    const double step = length / (double)new_count;
    const size_t taps = MIN((size_t)ceil(step) + 1, old_count);
    const Filter filter = {taps, g_new(size_t, new_count),
                           g_malloc_n(new_count * taps, sizeof(float))};
    for (size_t i = 0; i < new_count; i++) {
        filter.first[i] = MIN((size_t)(start + step * (double)i), old_count - taps);
        for (size_t t = 0; t < taps; t++)
            filter.weights[i * taps + t] =
                coverage(i, filter.first[i] + t, start, length, new_count);
    }
    return filter;
}

FM_VECTORIZED static void blend_lines(const FmPicture *from, const Filter *down, size_t y,
                                      float *restrict line)
{
    const size_t count = from->width * FM_RGBA;
    memset(line, 0, count * sizeof *line);
    for (size_t t = 0; t < down->taps; t++) {
        const float weight = down->weights[y * down->taps + t];
        const uint8_t *old = from->rgba + (down->first[y] + t) * count;
        if (weight > 0)
            for (size_t i = 0; i < count; i++)
                line[i] += weight * (float)old[i];
    }
}

FM_VECTORIZED static void blend_columns(const float *restrict line, const Filter *across,
                                        size_t width, float *restrict sums, uint8_t *restrict out)
{
    typedef float Pixel __attribute__((vector_size(FM_RGBA * sizeof(float)), aligned(4)));
    for (size_t x = 0; x < width; x++) {
        const Pixel *old = (const Pixel *)line + across->first[x];
        Pixel sum = {0};
        for (size_t t = 0; t < across->taps; t++)
            sum += across->weights[x * across->taps + t] * old[t];
        if (sum[ALPHA] < UINT8_MAX - 0.5F && sum[ALPHA] >= 0.5F) {
            const float gain = UINT8_MAX / sum[ALPHA];
            sum *= (Pixel){gain, gain, gain, 1};
        }
        ((Pixel *)sums)[x] = sum;
    }
    for (size_t i = 0; i < width * FM_RGBA; i++)
        out[i] = (uint8_t)(int)(sums[i] + 0.5F);
}

static bool repeats_line(const Filter *down, size_t y)
{
    const float *weights = down->weights + y * down->taps;
    bool same = y > 0 && down->first[y] == down->first[y - 1];
    for (size_t t = 0; same && t < down->taps; t++)
        same = weights[t] == (weights - down->taps)[t];
    return same;
}

void fm_resample(const FmPicture *from, FmSubpixelRect region, FmPicture *to)
{
    const Filter across = make_filter(region.x, region.width, from->width, to->width);
    const Filter down = make_filter(region.y, region.height, from->height, to->height);
    const size_t line_size = to->width * FM_RGBA;
    g_autofree float *line = g_malloc_n(from->width * FM_RGBA, sizeof *line);
    g_autofree float *sums = g_new(float, line_size);
    for (size_t y = 0; y < to->height; y++) {
        uint8_t *out = to->rgba + y * line_size;
        if (repeats_line(&down, y)) {
            memcpy(out, out - line_size, line_size);
        } else {
            blend_lines(from, &down, y, line);
            blend_columns(line, &across, to->width, sums, out);
        }
    }
    g_free(across.first);
    g_free(across.weights);
    g_free(down.first);
    g_free(down.weights);
}

/* Adds row i of n to `line`, from the m rows of `from`. */
typedef void Blend(const float *from, size_t width, size_t m, size_t n, size_t i, float *line);

static void blend_box(const float *from, size_t width, size_t m, size_t n, size_t i, float *line)
{
    for (size_t j = i * m / n; j * n < (i + 1) * m; j++)
        fm_add_scaled(line, from + j * width, coverage(i, j, 0, (double)m, n), width);
}

/* The Catmull-Rom spline. */
static double cubic(double offset)
{
    const double x = MIN(fabs(offset), 2);
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

static void blend_cubic(const float *from, size_t width, size_t m, size_t n, size_t i, float *line)
{
    const double step = (double)m / (double)n, scale = MAX(step, 1);
    const double centre = ((double)i + 0.5) * step - 0.5;
    const size_t first = (size_t)MAX(centre - 2 * scale + 1, 0);
    const size_t end = MIN((size_t)(centre + 2 * scale + 1), m);
    double total = 0;
    for (size_t j = first; j < end; j++)
        total += cubic(((double)j - centre) / scale);
    for (size_t j = first; j < end; j++)
        fm_add_scaled(line, from + j * width, (float)(cubic(((double)j - centre) / scale) / total),
                      width);
}

/* Resizes the columns of a plane from m to n values, and writes them as the rows of `to`. Doing so
 * twice resizes the plane. */
static void resize_and_transpose(Blend *blend, const float *from, size_t width, size_t m, size_t n,
                                 float *line, float *to)
{
    for (size_t i = 0; i < n; i++) {
        memset(line, 0, width * sizeof(float));
        blend(from, width, m, n, i, line);
        for (size_t x = 0; x < width; x++)
            to[x * n + i] = line[x];
    }
}

static void resize_patch(Blend *blend, FmArena *arena, const FmPatch *from, const FmPatch *to)
{
    float *transposed = fm_arena_take(arena, to->height * from->width);
    float *line = fm_arena_take(arena, MAX(from->width, to->height));
    for (size_t band = 0; band < to->bands; band++) {
        resize_and_transpose(blend, from->planes + band * from->width * from->height, from->width,
                             from->height, to->height, line, transposed);
        resize_and_transpose(blend, transposed, to->height, from->width, to->width, line,
                             to->planes + band * to->width * to->height);
    }
}

void fm_resample_patch(FmArena *arena, const FmPatch *from, const FmPatch *to)
{
    resize_patch(blend_box, arena, from, to);
}

void fm_resample_patch_cubic(FmArena *arena, const FmPatch *from, const FmPatch *to)
{
    resize_patch(blend_cubic, arena, from, to);
}

/* The mean of four pixels, two channels at a time. */
static inline uint32_t mean_of_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t mask = 0x00ff00ff, half = 0x00020002;
    const uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + half;
    const uint32_t odd =
        (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + half;
    return (even >> 2 & mask) | (odd >> 2 & mask) << 8;
}

FM_VECTORIZED void fm_resample_half(const FmPicture *from, FmPicture *to, size_t x, size_t y)
{
    const uint32_t *pixels = (const uint32_t *)(void *)from->rgba;
    const size_t width = from->width, last = width - 1;
    for (size_t row = 0; row < from->height; row += 2) {
        const uint32_t *upper = pixels + row * width;
        const uint32_t *lower = row + 1 < from->height ? upper + width : upper;
        uint32_t *out = (uint32_t *)(void *)to->rgba + (y + row / 2) * to->width + x;
        for (size_t i = 0; i < width / 2; i++)
            out[i] = mean_of_four(upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1]);
        if (width % 2)
            out[width / 2] = mean_of_four(upper[last], upper[last], lower[last], lower[last]);
    }
}
