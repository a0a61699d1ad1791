/* Finding, in one pool, the items that have the pixels of items in another. */
#pragma once

#include "pool/pool.h"
#include "session/label_state.h"

/* For each item of `from`, its twin in `to` or FM_NO_ITEM; for the caller to free. Among
 * duplicates, the k-th in `from` gets the k-th in `to`, or the last if there are fewer. */
uint32_t *fm_items_match(const FmPool *from, const FmPool *to);

/* The strike-outs of a label state whose pool is `own`, each repeated for every item of `pool` with
 * the same pixels; a new array of FmObservation. */
GArray *fm_twins_strikes(const FmLabelState *labels, const FmPool *own, const FmPool *pool);
