/* Finding, in one pool, the items that have the pixels of items in another. */
#pragma once

#include "pool/pool.h"
#include "session/labels/label_state.h"

/* A pool's items, sorted by the hash of their pixels. */
GArray *fm_item_index_new(const FmPool *pool);

/* How many items before `item` have its pixels. */
uint32_t fm_item_index_copy(const GArray *index, uint64_t pixels, uint32_t item);

/* That copy of those pixels, or the last if there are fewer, or FM_NO_ITEM. */
uint32_t fm_item_index_find(const GArray *index, uint64_t pixels, uint32_t copy);

/* For each item of the index `from`, the same copy in `to`; for the caller to free. */
uint32_t *fm_items_match(const GArray *from, const GArray *to);

/* The strike-outs of a label state whose pool is `own`, each repeated for every item of `pool` with
 * the same pixels; a new array of FmObservation. */
GArray *fm_strikes_on_copies(const FmLabelState *labels, const FmPool *own, const FmPool *pool);
