/* How many scenes map each piece of ground. Neighbouring tiles overlap, and dates repeat one place;
 * so that areas count it once, those scenes share it equally. A scene has no share where it has no
 * item, or an unusable one. */
#pragma once

#include "classmap/class_map.h"

typedef struct FmOverlaps FmOverlaps;

/* Looks at one pixel in `step` each way. Every scene has a coordinate system. NULL on error. */
FmOverlaps *fm_overlaps_new(const FmClassMap *map, uint32_t step, GError **error);
void fm_overlaps_free(FmOverlaps *overlaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmOverlaps, fm_overlaps_free)

/* A scene's share of the ground under `length` pixels in row `y`, from `x` on. */
double fm_overlaps_share(const FmOverlaps *overlaps, size_t source, uint32_t x, uint32_t y,
                         uint32_t length);
