#include "linalg/packed_symmetric.h"

#include <glib.h>
#include <stdint.h>

enum {
    STRIP = 32 /* rows that are transposed together, so that they stay in the cache */
};

static inline void mirror(char *matrix, size_t side, size_t size)
{
    for (size_t top = 0; top < side; top += STRIP) {
        const size_t bottom = MIN(top + STRIP, side);
        for (size_t j = 0; j < bottom; j++)
            for (size_t i = MAX(top, j + 1); i < bottom; i++)
                memcpy(matrix + (j * side + i) * size, matrix + (i * side + j) * size, size);
    }
}

void fm_triangle_mirror(void *matrix, size_t side, size_t element_size)
{
    /* A constant size makes each copy one move. */
    if (element_size == sizeof(uint16_t))
        mirror(matrix, side, sizeof(uint16_t));
    else
        mirror(matrix, side, sizeof(double));
}

void *fm_triangle_pack(const void *matrix, size_t side, size_t element_size)
{
    char *packed = g_malloc_n(fm_triangle_count(side), element_size);
    for (size_t row = 0; row < side; row++)
        memcpy(packed + fm_triangle_count(row) * element_size,
               (const char *)matrix + row * side * element_size, (row + 1) * element_size);
    return packed;
}

void *fm_triangle_unpack(void *packed, size_t side, size_t element_size)
{
    char *matrix = g_realloc_n(packed, side * side, element_size);
    for (size_t row = side; row-- > 0;)
        memmove(matrix + row * side * element_size, matrix + fm_triangle_count(row) * element_size,
                (row + 1) * element_size);
    fm_triangle_mirror(matrix, side, element_size);
    return matrix;
}
