/* Symmetric matrices, of any element type, by their lower triangle. All are row-major. */
#pragma once

#include <stddef.h>

/* The number of elements on and below the diagonal. */
static inline size_t fm_triangle_count(size_t side)
{
    return side * (side + 1) / 2;
}

/* Copies the lower triangle over the upper. Elements have 2 or 8 bytes. */
void fm_triangle_mirror(void *matrix, size_t side, size_t element_size);

/* The rows of the lower triangle end to end, and back. The caller frees the result. Unpacking takes
 * ownership of `packed`, which is from g_malloc. */
void *fm_triangle_pack(const void *matrix, size_t side, size_t element_size);
void *fm_triangle_unpack(void *packed, size_t side, size_t element_size);
