/* Sorting plain values in ascending order, and searching sorted arrays. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline int fm_compare_uint32s(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static inline int fm_compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static inline int fm_compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline int fm_compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* The index of the first element whose key is at least `key`, or `count`. An element has `size`
 * bytes, and its key is the uint32_t at `offset`. */
static inline size_t fm_lower_bound(const void *elements, size_t count, size_t size, size_t offset,
                                    size_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        uint32_t found;
        memcpy(&found, (const char *)elements + middle * size + offset, sizeof found);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
