/* The region adjacency graph: which regions touch, and along how many pixel edges. */
#pragma once

#include "regions/outlines.h"

typedef struct {
    uint32_t a, b; /* a < b */
    uint32_t length;
    uint32_t next; /* private: the previous border of `a` */
} FmRegionBorder;

typedef struct {
    FmRegionBorder *list;
    size_t count, capacity;
    uint32_t *latest; /* private: by region, its last border as `a` */
} FmBorders;

/* The borders in a raster of numbers below `regions`, or FM_NO_REGION. */
FmBorders fm_borders_find(const uint32_t *labels, size_t width, size_t height, size_t regions);
void fm_borders_clear(FmBorders *borders);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmBorders, fm_borders_clear)

/* Renames each region r to into[r], and joins or drops borders to match. */
void fm_borders_contract(FmBorders *borders, const uint32_t *into);
