/* Superpixels by region merging, for one window that is in memory. */
#pragma once

#include "regions/imagery.h"

typedef struct {
    float size;      /* N: regions are about so many pixels across */
    float tolerance; /* t: the squared contrast at which two regions of that size stay apart */
    size_t parts;    /* if not 0, merging goes on at any contrast until so many regions are left */
} FmMergeRule;

/* Divides the valid pixels into 4-connected regions, and returns how many. `labels` gets each
 * pixel's region, or FM_NO_REGION. */
size_t fm_merge_regions(const FmComponents *image, FmMergeRule rule, uint32_t *labels);
