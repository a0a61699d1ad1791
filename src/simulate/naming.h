/* The class name of each item, from wherever the truth is kept. */
#pragma once

#include "simulate/truth.h"

typedef struct {
    const char **of_item; /* NULL where an item has no class; equal names are one pointer */
    GStringChunk *text;
} FmNaming;

/* Start with `g_auto(FmNaming) naming = {0};`. */
bool fm_naming_read(FmNaming *naming, const FmPool *pool, const char *const *sources,
                    const FmTruthOptions *options, GError **error);

void fm_naming_set(FmNaming *naming, size_t item, const char *name);

/* The part of fm_naming_read for a mask, or a folder of them. */
bool fm_naming_from_masks(FmNaming *naming, const FmPool *pool, const FmTruthOptions *options,
                          GError **error);

void fm_naming_clear(FmNaming *naming);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmNaming, fm_naming_clear)
