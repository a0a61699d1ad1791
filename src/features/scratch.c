/* Every patch asks for much the same arrays in the same order, so the nth array of one patch is
 * handed out again as the nth array of the next, and only grows. */
#include "features/scratch.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    float *data;
    size_t capacity;
} Slot;

struct FmScratch {
    GArray *slots;
    guint taken;
};

static void clear_slot(void *slot)
{
    free(((Slot *)slot)->data);
}

FmScratch *fm_scratch_new(void)
{
    FmScratch *scratch = g_new0(FmScratch, 1);
    scratch->slots = g_array_new(false, true, sizeof(Slot));
    g_array_set_clear_func(scratch->slots, clear_slot);
    return scratch;
}

void fm_scratch_free(FmScratch *scratch)
{
    g_array_unref(scratch->slots);
    g_free(scratch);
}

float *fm_scratch_take(FmScratch *scratch, size_t count)
{
    if (scratch->taken == scratch->slots->len)
        g_array_set_size(scratch->slots, scratch->taken + 1);
    Slot *slot = &g_array_index(scratch->slots, Slot, scratch->taken++);
    if (slot->capacity < count) {
        const size_t size =
            (count * sizeof(float) + FM_ALIGNMENT - 1) / FM_ALIGNMENT * FM_ALIGNMENT;
        clear_slot(slot);
        *slot = (Slot){aligned_alloc(FM_ALIGNMENT, size), count};
        if (!slot->data)
            g_error("failed to allocate %zu bytes", size);
    }
    return slot->data;
}

void fm_scratch_reset(FmScratch *scratch)
{
    scratch->taken = 0;
}
