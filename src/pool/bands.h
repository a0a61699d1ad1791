/* A source's bands: which files hold them, which are its colours, and which are shown. */
#pragma once

#include "pool/pool_private.h"

/* A usage error unless `shown` is NULL, or names one band or three. */
bool fm_bands_check(const char *shown, GError **error);

/* Sets `colours` and `shown` in the detail. `path` is for messages. */
bool fm_bands_choose(const FmSource *source, const FmRaster *raster, const char *shown,
                     const char *path, FmReadSettings *detail, GError **error);

/* Joins the FmProbes of rasters with one footprint whose names differ by band. */
void fm_bands_group(const FmPool *pool, GArray *probes, const FmReporter *reporter);

/* A sentence on a scene that has a file a band. */
char *fm_bands_describe(const FmSource *source, const FmReadSettings *detail);

/* Whether sources with so many bands may be in one pool. */
static inline bool fm_bands_compatible(uint32_t a, uint32_t b)
{
    return a == b || (MIN(a, b) == 1 && MAX(a, b) == FM_COLOURS);
}
