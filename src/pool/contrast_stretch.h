/* From a source's own values to the range 0 to 255, in the same way for the whole pool. */
#pragma once

#include "pool/pool_private.h"

/* The band that a plane shows: the colours first, then the other bands in order. */
size_t fm_plane_band(const FmReadSettings *settings, size_t bands, size_t plane);

/* The range for one of a source's bands. */
FmRange fm_stretch_range(const FmPool *pool, size_t source, size_t band);

static inline bool fm_stretch_is_none(FmRange range)
{
    return range.low == 0 && range.high == UINT8_MAX;
}

/* In place. NaN becomes 0. */
void fm_stretch_apply(FmRange range, float *values, size_t count);

/* Fits the ranges for each type of sample that the pool has, and had none for. */
bool fm_stretch_fit(FmPool *pool, const FmReporter *reporter, GError **error);
