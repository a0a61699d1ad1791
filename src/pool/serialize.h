/* What the files share that save and load a pool. */
#pragma once

#include "pool/pool_private.h"

/* From so many items on, a session also stores what would take a while to work out on opening. */
enum {
    FM_LARGE_POOL = 1 << 16
};

typedef struct {
    uint32_t sample, band_files;
    uint32_t colours[FM_COLOURS]; /* in format 1; else zeros */
    uint32_t shown[FM_COLOURS];
    uint32_t nodata_rule, runs;
} FmSourceDetails;

/* Takes the array. */
void fm_arrays_give_array(FmNamedArrays *arrays, const char *name, GArray *array);

/* band_serialize.c. Loading needs the sources and the number of bands. */
void fm_bands_save(const FmPool *pool, FmNamedArrays *arrays);
bool fm_bands_load(FmPool *pool, FmNamedArrays *arrays, const FmSourceDetails *details,
                   GError **error);

/* view/preview_serialize.c. A command that shows nothing need not load the previews. */
void fm_previews_save(const FmPool *pool, FmNamedArrays *arrays);
bool fm_previews_load(FmPool *pool, FmNamedArrays *arrays, GError **error);
