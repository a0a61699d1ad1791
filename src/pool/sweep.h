/* Visiting many items in bounded memory: neighbours are read together, as one window. */
#pragma once

#include "pool/crew.h"
#include "pool/internal.h"

/* The item with place `index` in the list is `rect` of `image`. */
typedef void FmSweepVisitor(void *data, size_t index, const FmImage *image, FmRect rect,
                            size_t worker);

/* Items of one source, in reading order: items[ids[i]] for i in [begin, end); items[i] if there are
 * no `ids`. */
typedef struct {
    FmRaster *raster;
    const FmSource *source;
    const FmDetail *detail;
    const FmItem *items;
    const uint32_t *ids;
    size_t begin, end;
    FmSweepVisitor *visit;
    void *data;
    FmCrew *crew;
    /* Either all cores are used, or the calling thread, which is `worker`. */
    bool parallel;
    size_t worker;
    GArray *preview; /* if not NULL, the whole scene is read, and its FmPieces are put here */
} FmSweep;

void fm_sweep_source(const FmSweep *sweep);

/* Visits items of any sources, whose `ids` ascend, with all cores. */
void fm_sweep_pool(const FmPool *pool, const uint32_t *ids, size_t count, FmSweepVisitor *visit,
                   void *data, FmCrew *crew);
