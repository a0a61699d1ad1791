/* The class name of each item, from wherever the truth is kept. */
#pragma once

#include "assess/truth.h"

typedef struct {
    const char **of_item; /* NULL where an item has no class; equal names are one pointer */
    GStringChunk *text;
} FmTruthNames;

/* Start with `g_auto(FmTruthNames) by_item = {0};`. */
bool fm_truth_names_read(FmTruthNames *by_item, const FmPool *pool, const char *const *sources,
                         const FmTruthOptions *options, GError **error);

void fm_truth_names_set(FmTruthNames *by_item, size_t item, const char *name);

/* The part of fm_truth_names_read for a mask, or a folder of them. */
bool fm_truth_names_from_masks(FmTruthNames *by_item, const FmPool *pool,
                               const FmTruthOptions *options, GError **error);

void fm_truth_names_clear(FmTruthNames *by_item);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmTruthNames, fm_truth_names_clear)
