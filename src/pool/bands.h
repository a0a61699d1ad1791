/* A source's bands: which are its colours, and which are shown. */
#pragma once

#include "pool/pool_private.h"

/* A usage error unless `shown` is NULL, or names one band or three. */
bool fm_bands_check(const char *shown, GError **error);

/* Sets `colours` and `shown` in the settings. `path` is for messages. */
bool fm_bands_choose(const FmSource *source, const FmRaster *raster, const char *shown,
                     const char *path, FmReadSettings *settings, GError **error);

/* A sentence on a scene that has one file per band. */
char *fm_bands_describe(const FmSource *source, const FmReadSettings *settings);

/* Whether sources with so many bands may be in one pool. */
static inline bool fm_bands_compatible(uint32_t a, uint32_t b)
{
    return a == b || (MIN(a, b) == 1 && MAX(a, b) == FM_COLOURS);
}
