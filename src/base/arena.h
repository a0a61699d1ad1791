/* An arena allocator for the scratch arrays of one patch, so that a million patches cost no
 * allocation. */
#pragma once

#include <glib.h>

enum {
    FM_ALIGNMENT = 64 /* bytes in the widest vector register */
};

typedef struct FmArena FmArena;

FmArena *fm_arena_new(void);
void fm_arena_free(FmArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmArena, fm_arena_free)

/* `count` uninitialised floats, aligned for vector instructions. It lasts until a reset. */
float *fm_arena_take(FmArena *arena, size_t count);

/* Releases every array. The memory is kept for the next patch. */
void fm_arena_reset(FmArena *arena);

/* One FmArena per worker of fm_parallel_for, in an array that owns them. */
GPtrArray *fm_arenas_per_worker(void);
