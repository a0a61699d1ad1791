#include "features/filters.h"

#include "base/parallel.h"
#include "features/sums.h"

#include <math.h>

enum {
    LANES = 16, /* windows that are worked on side by side */
    QUARTER = FM_WINDOW_HALF * FM_WINDOW_HALF,
    MIRRORINGS = 4,
    FORMS = 2 * MIRRORINGS,
};

/* Added to a window's variance before it is divided out, so that flat ground stays flat. */
static const float QUIET_VARIANCE = 1;
/* Only the part of a response above this counts. Responses have a deviation of 1. */
static const float THRESHOLD = 1.2F;

/* Windows, numbered along rows of `columns`, of which the first `usable` lie inside the patch. The
 * pixels are arranged so that consecutive windows have each of their pixels in consecutive floats:
 * at[c][y][x][n] is pixel (x, y) of channel c in window n. */
typedef struct {
    const float *at[FM_CHANNELS][FM_WINDOW_SIDE][FM_WINDOW_SIDE];
    float *inside; /* 1 or 0, for each window */
    size_t columns, usable, rows;
} Windows;

/* Every step-th pixel from (left, top), in rows of `columns`, with zeros where the plane ends. */
static inline float *decimate(const FmPlane *plane, size_t left, size_t top, size_t step,
                              size_t columns, FmScratch *scratch)
{
    const size_t size = (plane->height / step + 2) * columns + LANES;
    const size_t count = (plane->width - left + step - 1) / step;
    float *phase = memset(fm_scratch_take(scratch, size), 0, size * sizeof(float));
    for (size_t y = top, row = 0; y < plane->height; y += step, row++) {
        const float *from = fm_plane_row(plane, y) + left;
        if (step == 1)
            memcpy(phase + row * columns, from, count * sizeof(float));
        else
            for (size_t x = 0; x < count; x++)
                phase[row * columns + x] = from[x * step];
    }
    return phase;
}

static Windows windows_of(const FmPlane channels[FM_CHANNELS], size_t step, FmScratch *scratch)
{
    Windows windows = {.columns = (channels->width + step - 1) / step,
                       .usable = (channels->width - FM_WINDOW_SIDE) / step + 1,
                       .rows = (channels->height - FM_WINDOW_SIDE) / step + 1};
    for (size_t c = 0; c < FM_CHANNELS; c++)
        for (size_t y = 0; y < FM_WINDOW_SIDE; y++)
            for (size_t x = 0; x < FM_WINDOW_SIDE; x++)
                windows.at[c][y][x] =
                    x < step && y < step
                        ? decimate(&channels[c], x, y, step, windows.columns, scratch)
                        : windows.at[c][y % step][x % step] + y / step * windows.columns + x / step;

    const size_t size = windows.rows * windows.columns + LANES;
    windows.inside = memset(fm_scratch_take(scratch, size), 0, size * sizeof(float));
    for (size_t y = 0; y < windows.rows; y++)
        for (size_t x = 0; x < windows.usable; x++)
            windows.inside[y * windows.columns + x] = 1;
    return windows;
}

/* Folds LANES windows from number `first` on. Those that are not inside become zeros. */
FM_VECTORIZED static void fold(const Windows *windows, size_t first,
                               float folded[restrict FM_WINDOW_SIZE][LANES])
{
    const size_t last = FM_WINDOW_SIDE - 1;
    for (size_t tap = 0; tap < FM_WINDOW_TAPS; tap++) {
        const size_t c = tap / QUARTER, y = tap % QUARTER / FM_WINDOW_HALF,
                     x = tap % FM_WINDOW_HALF;
        const float *top_left = windows->at[c][y][x] + first;
        const float *top_right = windows->at[c][y][last - x] + first;
        const float *low_left = windows->at[c][last - y][x] + first;
        const float *low_right = windows->at[c][last - y][last - x] + first;
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            const float top_sum = top_left[i] + top_right[i], top_gap = top_left[i] - top_right[i];
            const float low_sum = low_left[i] + low_right[i], low_gap = low_left[i] - low_right[i];
            folded[tap][i] = top_sum + low_sum;
            folded[tap + FM_WINDOW_TAPS][i] = top_gap + low_gap;
            folded[tap + (size_t)2 * FM_WINDOW_TAPS][i] = top_sum - low_sum;
            folded[tap + (size_t)3 * FM_WINDOW_TAPS][i] = top_gap - low_gap;
        }
    }

#pragma omp simd
    for (size_t i = 0; i < LANES; i++) {
        /* The mean colour is all in the first part. */
#pragma GCC unroll 4
        for (size_t tap = 0; tap < FM_WINDOW_TAPS; tap += QUARTER) {
            float sum = 0;
#pragma GCC unroll 16
            for (size_t j = 0; j < QUARTER; j++)
                sum += folded[tap + j][i];
#pragma GCC unroll 16
            for (size_t j = 0; j < QUARTER; j++)
                folded[tap + j][i] -= sum / QUARTER;
        }
        float square = 0;
#pragma GCC unroll 128
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            square += folded[j][i] * folded[j][i];
        const float variance = square * (1.0F / (FM_WINDOW_PARTS * FM_WINDOW_SIZE));
        const float scale = windows->inside[first + i] / sqrtf(variance + QUIET_VARIANCE);
#pragma GCC unroll 128
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            folded[j][i] *= scale;
    }
}

void fm_filters_draw_windows(const FmPlane channels[FM_CHANNELS], size_t count, FmRandom *random,
                             FmScratch *scratch, float *windows)
{
    const Windows all = windows_of(channels, 1, scratch);
    for (size_t i = 0; i < count; i++) {
        const size_t y = fm_random_below(random, all.rows);
        const size_t x = fm_random_below(random, all.usable);
        float folded[FM_WINDOW_SIZE][LANES];
        fold(&all, y * all.columns + x, folded);
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            *windows++ = folded[j][0];
    }
}

/* For one row of the dictionary, the running sums of what exceeds the threshold. */
typedef struct {
    float above[MIRRORINGS][LANES], below[MIRRORINGS][LANES];
} Excess;

static inline float part_response(const float *filter, float folded[FM_WINDOW_SIZE][LANES],
                                  size_t part, size_t lane)
{
    const size_t first = part * FM_WINDOW_TAPS;
    float sum = filter[first] * folded[first][lane];
#pragma GCC unroll 32
    for (size_t tap = 1; tap < FM_WINDOW_TAPS; tap++)
        sum += filter[first + tap] * folded[first + tap][lane];
    return sum;
}

static inline void count_excess(Excess *excess, size_t mirroring, size_t lane, float response)
{
    excess->above[mirroring][lane] += MAX(response - THRESHOLD, 0);
    excess->below[mirroring][lane] += MAX(-THRESHOLD - response, 0);
}

FM_VECTORIZED static void respond(const float *restrict dictionary,
                                  float folded[restrict FM_WINDOW_SIZE][LANES],
                                  Excess excess[restrict FM_DICTIONARY_ROWS])
{
    for (size_t row = 0; row < FM_DICTIONARY_ROWS; row++) {
        const float *filter = dictionary + row * FM_WINDOW_SIZE;
#pragma omp simd
        for (size_t i = 0; i < LANES; i++) {
            const float even = part_response(filter, folded, 0, i);
            const float odd_x = part_response(filter, folded, 1, i);
            const float odd_y = part_response(filter, folded, 2, i);
            const float odd_both = part_response(filter, folded, 3, i);
            count_excess(&excess[row], 0, i, (even + odd_x) + (odd_y + odd_both));
            count_excess(&excess[row], 1, i, (even - odd_x) + (odd_y - odd_both));
            count_excess(&excess[row], 2, i, (even + odd_x) - (odd_y + odd_both));
            count_excess(&excess[row], 3, i, (even - odd_x) - (odd_y - odd_both));
        }
    }
}

/* The mean and the deviation, over a filter's forms, of the root of the mean excess. */
static void summarise(float plain[MIRRORINGS][LANES], float transposed[MIRRORINGS][LANES],
                      size_t windows, float out[2])
{
    float strength[FORMS], mean = 0, variance = 0;
    for (size_t form = 0; form < FORMS; form++) {
        const float *lanes = form < MIRRORINGS ? plain[form] : transposed[form - MIRRORINGS];
        float sum = 0;
        for (size_t i = 0; i < LANES; i++)
            sum += lanes[i];
        strength[form] = sqrtf(sum / (float)windows);
        mean += strength[form] / FORMS;
    }
    for (size_t form = 0; form < FORMS; form++)
        variance += (strength[form] - mean) * (strength[form] - mean) / FORMS;
    out[0] = mean;
    out[1] = sqrtf(variance);
}

void fm_filters_describe(const float *dictionary, const FmPlane channels[FM_CHANNELS], size_t step,
                         FmScratch *scratch, float out[FM_FILTER_FEATURES])
{
    const Windows windows = windows_of(channels, step, scratch);
    _Alignas(64) Excess excess[FM_DICTIONARY_ROWS] = {0};
    for (size_t first = 0; first < windows.rows * windows.columns; first += LANES) {
        _Alignas(64) float folded[FM_WINDOW_SIZE][LANES];
        fold(&windows, first, folded);
        respond(dictionary, folded, excess);
    }
    const size_t count = windows.rows * windows.usable;
    for (size_t i = 0; i < FM_FILTERS; i++) {
        summarise(excess[2 * i].above, excess[2 * i + 1].above, count, out + 4 * i);
        summarise(excess[2 * i].below, excess[2 * i + 1].below, count, out + 4 * i + 2);
    }
}
