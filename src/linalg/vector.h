/* Sums over arrays of floats. Their order depends on the count alone, never on the address, so that
 * equal patches give equal bits. */
#pragma once

#include <stddef.h>

/* count > 0 in all of these. */
float fm_mean(const float *values, size_t count);
float fm_mean_product(const float *a, const float *b, size_t count);
float fm_minimum(const float *values, size_t count);
float fm_maximum(const float *values, size_t count);

/* to += scale * from */
void fm_add_scaled(float *to, const float *from, float scale, size_t count);

/* Subtracts the mean from every value. */
void fm_centre(float *values, size_t count);

/* Scales to unit length. A vector that has no direction, being zero or not finite, gets that of
 * (1, ..., 1). */
void fm_normalise(float *values, size_t count);
