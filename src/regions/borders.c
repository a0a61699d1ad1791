#include "regions/borders.h"

/* There is room for one more. */
static inline void add(FmBorders *borders, uint32_t one, uint32_t other, uint32_t length)
{
    const uint32_t a = MIN(one, other), b = MAX(one, other);
    if (a == b || b == FM_NO_REGION)
        return;
    for (uint32_t at = borders->latest[a]; at != UINT32_MAX; at = borders->list[at].next)
        if (borders->list[at].b == b) {
            borders->list[at].length += length;
            return;
        }
    borders->list[borders->count] = (FmRegionBorder){a, b, length, borders->latest[a]};
    borders->latest[a] = (uint32_t)borders->count++;
}

FmBorders fm_borders_find(const uint32_t *labels, size_t width, size_t height, size_t regions)
{
    FmBorders borders = {.latest = g_new(uint32_t, regions)};
    for (size_t i = 0; i < regions; i++)
        borders.latest[i] = UINT32_MAX;
    for (size_t y = 0; y < height; y++) {
        if (borders.count + 2 * width > borders.capacity) {
            borders.capacity = MAX(3 * regions, 2 * borders.capacity) + 2 * width;
            borders.list = g_renew(FmRegionBorder, borders.list, borders.capacity);
        }
        const uint32_t *row = labels + y * width, *above = y > 0 ? row - width : row;
        for (size_t x = 0; x < width; x++) {
            add(&borders, row[x], row[x > 0 ? x - 1 : x], 1);
            add(&borders, row[x], above[x], 1);
        }
    }
    return borders;
}

void fm_borders_clear(FmBorders *borders)
{
    g_free(borders->list);
    g_free(borders->latest);
    *borders = (FmBorders){0};
}

void fm_borders_contract(FmBorders *borders, const uint32_t *into)
{
    const size_t count = borders->count;
    for (size_t i = 0; i < count; i++)
        borders->latest[borders->list[i].a] = UINT32_MAX;
    borders->count = 0;
    for (size_t i = 0; i < count; i++) {
        const FmRegionBorder border = borders->list[i];
        add(borders, into[border.a], into[border.b], border.length);
    }
}
