#include "linalg/packed_symmetric.h"

#include <glib.h>
#include <stdint.h>

enum {
    TILE = 32,
    LARGEST_ELEMENT = sizeof(double),
};

/* By way of a buffer: rows whose length is a power of two compete for the same cache sets. */
static inline void mirror_tile(char *matrix, size_t side, size_t top, size_t left, size_t size)
{
    char buffer[TILE][TILE * LARGEST_ELEMENT];
    const size_t height = MIN(TILE, side - top), width = MIN(TILE, side - left);
    for (size_t i = 0; i < height; i++)
        for (size_t j = 0; j < width; j++)
            memcpy(buffer[j] + i * size, matrix + ((top + i) * side + left + j) * size, size);
    for (size_t j = 0; j < width; j++) {
        const size_t first = top == left ? j : 0;
        memcpy(matrix + ((left + j) * side + top + first) * size, buffer[j] + first * size,
               (height - first) * size);
    }
}

void fm_triangle_mirror(void *matrix, size_t side, size_t element_size)
{
    for (size_t top = 0; top < side; top += TILE) {
        for (size_t left = 0; left <= top; left += TILE) {
            /* A constant size makes each copy one move. */
            if (element_size == sizeof(uint16_t))
                mirror_tile(matrix, side, top, left, sizeof(uint16_t));
            else
                mirror_tile(matrix, side, top, left, LARGEST_ELEMENT);
        }
    }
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
