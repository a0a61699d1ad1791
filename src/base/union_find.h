/* Disjoint sets (union-find) with path halving. A forest is an array in which each element holds
 * its parent, at first itself. The root of a set is its lowest element. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline uint32_t fm_union_find_root(uint32_t *parents, uint32_t element)
{
    while (parents[element] != element)
        element = parents[element] = parents[parents[element]];
    return element;
}

static inline void fm_union_find_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    const uint32_t first = fm_union_find_root(parents, a), second = fm_union_find_root(parents, b);
    parents[MAX(first, second)] = MIN(first, second);
}
