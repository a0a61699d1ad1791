/* One ridge's outputs for the items that are predicted after every answer, such as those of a map.
 * With thousands of labels, computing them each time would be most of a step. */
#pragma once

#include "learn/ridge.h"

typedef struct FmMemo FmMemo;

/* Borrows the ridge. */
FmMemo *fm_memo_new(const FmRidge *ridge);
void fm_memo_free(FmMemo *memo);

/* Computes the outputs that are missing, unless there would be too many to keep. */
void fm_memo_expect(FmMemo *memo, const uint32_t *items, size_t count);

/* As fm_ridge_apply_items, bit for bit; or false if one of the items is not known. */
bool fm_memo_recall(const FmMemo *memo, const uint32_t *items, size_t count, FmMatrix *outputs);
