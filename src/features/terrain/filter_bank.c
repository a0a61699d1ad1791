#include "features/terrain/filter_bank.h"

#include "base/parallel.h"

#include <math.h>

enum {
    BATCH = 16,  /* windows that are folded side by side */
    AT_ONCE = 4, /* windows whose running sums fit the widest CPU's registers */
    QUARTER = FM_WINDOW_HALF * FM_WINDOW_HALF,
    MIRRORINGS = FM_FILTER_ORIENTATIONS / 2,
    COLUMNS = FM_DICTIONARY_COLUMNS,
    /* Along a side of the grid; more say little that is new. It is even, for line_up, and on common
     * sizes it keeps the windows out of step with a JPEG's blocks. */
    MOST_IN_A_LINE = 18,
};

/* Added to a window's variance before it is divided out, so that flat ground stays flat. */
static const float QUIET_VARIANCE = 0.2F;
/* Only the part of a response above this counts. Responses have a deviation of 1. */
static const float THRESHOLD = 1.2F;

typedef struct {
    _Alignas(FM_ALIGNMENT) float values[FM_WINDOW_SIZE][BATCH];
} Batch;

/* Takes off each window's mean colour, which is all in the first part, and evens out contrast. */
static inline void standardise(Batch *batch)
{
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
#pragma GCC unroll 4
        for (size_t tap = 0; tap < FM_WINDOW_TAPS; tap += QUARTER) {
            float sum = 0;
#pragma GCC unroll 4
            for (size_t j = tap; j < tap + QUARTER; j++)
                sum += batch->values[j][i];
#pragma GCC unroll 4
            for (size_t j = tap; j < tap + QUARTER; j++)
                batch->values[j][i] -= sum / QUARTER;
        }
        float square = 0;
#pragma GCC unroll 48
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            square += batch->values[j][i] * batch->values[j][i];
        const float variance = square * (1.0F / (FM_WINDOW_PARTS * FM_WINDOW_SIZE));
        const float scale = 1 / sqrtf(variance + QUIET_VARIANCE);
#pragma GCC unroll 48
        for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
            batch->values[j][i] *= scale;
    }
}

/* Folds the windows whose top left pixels lie `places` floats after the channels' origins. */
FM_VECTORIZED static void fold(const FmPlane channels[FM_CHANNELS], const size_t places[BATCH],
                               Batch *restrict batch)
{
    const size_t last = FM_WINDOW_SIDE - 1;
    for (size_t c = 0; c < FM_CHANNELS; c++) {
        float lines[FM_WINDOW_SIDE][BATCH][FM_WINDOW_SIDE];
        for (size_t y = 0; y < FM_WINDOW_SIDE; y++)
            for (size_t i = 0; i < BATCH; i++)
                memcpy(lines[y][i], fm_plane_row(&channels[c], y) + places[i], sizeof lines[y][i]);
        for (size_t y = 0; y < FM_WINDOW_HALF; y++)
#pragma omp simd
            for (size_t i = 0; i < BATCH; i++)
#pragma GCC unroll 2
                for (size_t x = 0; x < FM_WINDOW_HALF; x++) {
                    const float top_left = lines[y][i][x], top_right = lines[y][i][last - x];
                    const float left = lines[last - y][i][x], right = lines[last - y][i][last - x];
                    const float top_sum = top_left + top_right, top_gap = top_left - top_right;
                    const size_t tap = c * QUARTER + y * FM_WINDOW_HALF + x, part = FM_WINDOW_TAPS;
                    batch->values[tap][i] = top_sum + (left + right);
                    batch->values[tap + part][i] = top_gap + (left - right);
                    batch->values[tap + 2 * part][i] = top_sum - (left + right);
                    batch->values[tap + 3 * part][i] = top_gap - (left - right);
                }
    }
    standardise(batch);
}

void fm_filters_draw_windows(const FmPlane channels[FM_CHANNELS], size_t count, FmRandom *random,
                             float *windows)
{
    for (size_t first = 0; first < count; first += BATCH) {
        size_t places[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            const size_t y = fm_random_below(random, channels->height - FM_WINDOW_SIDE + 1);
            const size_t x = fm_random_below(random, channels->width - FM_WINDOW_SIDE + 1);
            places[i] = y * channels->stride + x;
        }
        Batch batch;
        fold(channels, places, &batch);
        for (size_t i = 0; i < MIN(BATCH, count - first); i++)
            for (size_t j = 0; j < FM_WINDOW_SIZE; j++)
                *windows++ = batch.values[j][i];
    }
}

/* For each mirroring of each column of the dictionary, the sum of what exceeds the threshold. */
typedef struct {
    _Alignas(FM_ALIGNMENT) float sums[MIRRORINGS][COLUMNS];
} Excess;

/* An aligned copy, so that all the arrays of the inner loop have a known size. */
typedef struct {
    _Alignas(FM_ALIGNMENT) float values[FM_WINDOW_SIZE][COLUMNS];
} Dictionary;

/* The inner products of one part of every column with that part of AT_ONCE windows. Its arrays have
 * fixed sizes, and checking each access would make a sanitized build several times slower. */
__attribute__((no_sanitize("address", "undefined"))) static inline void
multiply(const Dictionary *restrict dictionary, const Batch *restrict batch, size_t first,
         size_t part, float products[restrict AT_ONCE][COLUMNS])
{
    float sums[AT_ONCE][COLUMNS];
#pragma GCC unroll 4
    for (size_t i = 0; i < AT_ONCE; i++)
#pragma GCC unroll 64
        for (size_t column = 0; column < COLUMNS; column++)
            sums[i][column] = 0;
    for (size_t j = part * FM_WINDOW_TAPS; j < (part + 1) * FM_WINDOW_TAPS; j++)
#pragma GCC unroll 4
        for (size_t i = 0; i < AT_ONCE; i++)
#pragma omp simd
            for (size_t column = 0; column < COLUMNS; column++)
                sums[i][column] += dictionary->values[j][column] * batch->values[j][first + i];
    memcpy(products, sums, sizeof sums);
}

/* Adds the batch's first `count` windows to the excess of the filters and of their negatives. */
FM_VECTORIZED static void respond(const Dictionary *restrict dictionary,
                                  const Batch *restrict batch, size_t count, Excess *restrict above,
                                  Excess *restrict below)
{
    _Alignas(FM_ALIGNMENT) float parts[FM_WINDOW_PARTS][BATCH][COLUMNS];
    for (size_t part = 0; part < FM_WINDOW_PARTS; part++)
        for (size_t first = 0; first < count; first += AT_ONCE)
            multiply(dictionary, batch, first, part, &parts[part][first]);

    for (size_t i = 0; i < count; i++)
#pragma omp simd
        for (size_t column = 0; column < COLUMNS; column++) {
            const float even = parts[0][i][column], odd_x = parts[1][i][column];
            const float odd_y = parts[2][i][column], odd_both = parts[3][i][column];
            const float responses[MIRRORINGS] = {
                (even + odd_x) + (odd_y + odd_both), (even - odd_x) + (odd_y - odd_both),
                (even + odd_x) - (odd_y + odd_both), (even - odd_x) - (odd_y - odd_both)};
#pragma GCC unroll 4
            for (size_t m = 0; m < MIRRORINGS; m++) {
                above->sums[m][column] += MAX(responses[m] - THRESHOLD, 0);
                below->sums[m][column] += MAX(-THRESHOLD - responses[m], 0);
            }
        }
}

FM_VECTORIZED static void summarise(const Excess *excess, size_t windows,
                                    float means[restrict FM_FILTERS],
                                    float deviations[restrict FM_FILTERS])
{
    for (size_t filter = 0; filter < FM_FILTERS; filter++) {
        float strength[FM_FILTER_ORIENTATIONS], mean = 0, variance = 0;
        for (size_t orientation = 0; orientation < FM_FILTER_ORIENTATIONS; orientation++) {
            const float sum = excess->sums[orientation / 2][orientation % 2 * FM_FILTERS + filter];
            strength[orientation] = sqrtf(sum / (float)windows);
            mean += strength[orientation] / FM_FILTER_ORIENTATIONS;
        }
        for (size_t orientation = 0; orientation < FM_FILTER_ORIENTATIONS; orientation++)
            variance += (strength[orientation] - mean) * (strength[orientation] - mean) /
                        FM_FILTER_ORIENTATIONS;
        means[filter] = mean;
        deviations[filter] = sqrtf(variance);
    }
}

/* Where windows start along a side. They reach from end to end and lie the same seen from either
 * end, so that a mirrored patch has the same windows. */
static size_t line_up(size_t side, size_t starts[MOST_IN_A_LINE])
{
    const size_t last = side - FM_WINDOW_SIDE, count = MIN(last + 1, MOST_IN_A_LINE);
    for (size_t i = 0; 2 * i < count; i++) {
        starts[i] = i * last / MAX(count - 1, 1);
        starts[count - 1 - i] = last - starts[i];
    }
    return count;
}

void fm_filters_describe(const float *dictionary, const FmPlane channels[FM_CHANNELS],
                         float out[FM_FILTER_FEATURES])
{
    size_t xs[MOST_IN_A_LINE], ys[MOST_IN_A_LINE];
    const size_t columns = line_up(channels->width, xs), rows = line_up(channels->height, ys);
    size_t places[MOST_IN_A_LINE * MOST_IN_A_LINE + BATCH] = {0}, count = 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            places[count++] = ys[row] * channels->stride + xs[column];

    Dictionary aligned;
    memcpy(aligned.values, dictionary, sizeof aligned.values);
    Excess above = {0}, below = {0};
    for (size_t first = 0; first < count; first += BATCH) {
        Batch batch;
        fold(channels, places + first, &batch);
        respond(&aligned, &batch, MIN(BATCH, count - first), &above, &below);
    }
    const size_t filters = FM_FILTERS;
    summarise(&above, count, out, out + filters);
    summarise(&below, count, out + 2 * filters, out + 3 * filters);
}
