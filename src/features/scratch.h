/* Working memory for describing one patch, so that a million patches cost no allocation. */
#pragma once

#include <glib.h>

enum {
    FM_ALIGNMENT = 64 /* bytes in the widest vector register */
};

typedef struct FmScratch FmScratch;

FmScratch *fm_scratch_new(void);
void fm_scratch_free(FmScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmScratch, fm_scratch_free)

/* Room for `count` floats of any value, aligned for vector instructions. It lasts until a reset. */
float *fm_scratch_take(FmScratch *scratch, size_t count);

/* Takes back all that was taken. The memory is kept for the next patch. */
void fm_scratch_reset(FmScratch *scratch);
