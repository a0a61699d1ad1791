/* One ridge's outputs for the items that are predicted after every answer, such as those of a map.
 * With thousands of labels, computing them each time would be most of a step. */
#pragma once

#include "learn/ridge.h"

typedef struct FmMemo FmMemo;

/* Borrows the ridge. */
FmMemo *fm_memo_new(const FmRidge *ridge);
void fm_memo_free(FmMemo *memo);

/* Computes and keeps the outputs that are missing, unless there would be too many to keep. */
void fm_memo_expect(FmMemo *memo, const uint32_t *items, size_t count);

/* The outputs, classes x count. An item's bits are the same whether it was kept or not. */
FmMatrix fm_memo_outputs(const FmMemo *memo, const uint32_t *items, size_t count);
