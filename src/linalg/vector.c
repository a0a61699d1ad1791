#include "linalg/vector.h"

#include "base/parallel.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* Separate running sums, enough of them to keep the widest adders busy. */
enum {
    LANES = 64
};

static inline float total_of(float lanes[LANES])
{
#pragma GCC unroll 6
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            lanes[i] += lanes[half + i];
    return lanes[0];
}

FM_VECTORIZED float fm_mean(const float *values, size_t count)
{
    float lanes[LANES] = {0};
    const size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
#pragma GCC unroll 64
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[i + lane];
    float total = total_of(lanes);
    for (size_t i = whole; i < count; i++)
        total += values[i];
    return total / (float)count;
}

FM_VECTORIZED float fm_mean_product(const float *a, const float *b, size_t count)
{
    float lanes[LANES] = {0};
    const size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
#pragma GCC unroll 64
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += a[i + lane] * b[i + lane];
    float total = total_of(lanes);
    for (size_t i = whole; i < count; i++)
        total += a[i] * b[i];
    return total / (float)count;
}

FM_VECTORIZED float fm_minimum(const float *values, size_t count)
{
    float least = values[0];
#pragma omp simd reduction(min : least)
    for (size_t i = 0; i < count; i++)
        least = values[i] < least ? values[i] : least;
    return least;
}

FM_VECTORIZED float fm_maximum(const float *values, size_t count)
{
    float largest = values[0];
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++)
        largest = values[i] > largest ? values[i] : largest;
    return largest;
}

FM_VECTORIZED void fm_add_scaled(float *to, const float *from, float scale, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

FM_VECTORIZED void fm_centre(float *values, size_t count)
{
    const float mean = fm_mean(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
}

FM_VECTORIZED void fm_normalise(float *values, size_t count)
{
    double square = 0; /* the square of any float fits a double */
#pragma omp simd reduction(+ : square)
    for (size_t i = 0; i < count; i++)
        square += (double)values[i] * values[i];
    const bool directed = square > 0 && isfinite(square);
    const double scale = 1 / sqrt(directed ? square : (double)count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(directed ? values[i] * scale : scale);
}
