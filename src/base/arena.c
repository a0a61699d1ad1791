/* Every patch asks for much the same arrays in the same order, so the nth array of one patch is
 * handed out again as the nth array of the next, and only grows. */
#include "base/arena.h"

#include "base/parallel.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    float *data;
    size_t capacity;
} Slot;

struct FmArena {
    GArray *slots;
    guint taken;
};

static void clear_slot(void *slot)
{
    free(((Slot *)slot)->data);
}

FmArena *fm_arena_new(void)
{
    FmArena *arena = g_new0(FmArena, 1);
    arena->slots = g_array_new(false, true, sizeof(Slot));
    g_array_set_clear_func(arena->slots, clear_slot);
    return arena;
}

void fm_arena_free(FmArena *arena)
{
    g_array_unref(arena->slots);
    g_free(arena);
}

float *fm_arena_take(FmArena *arena, size_t count)
{
    if (arena->taken == arena->slots->len)
        g_array_set_size(arena->slots, arena->taken + 1);
    Slot *slot = &g_array_index(arena->slots, Slot, arena->taken++);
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

void fm_arena_reset(FmArena *arena)
{
    arena->taken = 0;
}

GPtrArray *fm_arenas_per_worker(void)
{
    GPtrArray *arenas = g_ptr_array_new_with_free_func((GDestroyNotify)fm_arena_free);
    while (arenas->len < fm_parallel_workers())
        g_ptr_array_add(arenas, fm_arena_new());
    return arenas;
}
