/* An exponential that the compiler can vectorise, which the C library's is not. */
#pragma once

#include <stdint.h>

/* exp(-x) for x >= 0, to 2 parts in 10^6 while x < 20. It stops falling at about 1e-13, so that
 * products of two such values are never denormal. */
static inline float fm_decay(float x)
{
    const float limit = 30, log2_e = 1.44269504F;
    const float power = (x < limit ? x : limit) * log2_e;
    const int32_t whole = (int32_t)power;
    const float t = (0.5F - (power - (float)whole)) * (1 / log2_e); /* within ln(2) / 2 of 0 */
    const float series =
        1 + t * (1 + t * (1.0F / 2 +
                          t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720))))));

    const int32_t bits_of_root_half = 0x3f3504f3, mantissa_bits = 23;
    const union {
        int32_t bits;
        float value;
    } scale = {bits_of_root_half - whole * (1 << mantissa_bits)};
    return series * scale.value;
}
