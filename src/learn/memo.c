#include "learn/memo.h"

#include "base/random.h"

enum {
    MOST_VALUES = 1 << 22 /* outputs kept; then the memo starts afresh */
};

struct FmMemo {
    const FmRidge *ridge;
    GHashTable *rows; /* item -> 1 + its row of `values` */
    GArray *values;   /* one float a class in each row */
};

FmMemo *fm_memo_new(const FmRidge *ridge)
{
    FmMemo *memo = g_new(FmMemo, 1);
    *memo = (FmMemo){ridge, g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(float))};
    return memo;
}

void fm_memo_free(FmMemo *memo)
{
    if (!memo)
        return;
    g_hash_table_unref(memo->rows);
    g_array_unref(memo->values);
    g_free(memo);
}

/* The order in which BLAS sums depends on a row's place in its block. So each item has a place of
 * its own, whatever its company, and the places left over are filled with item 0. */
static FmMatrix compute(const FmRidge *ridge, const uint32_t *items, size_t count)
{
    size_t taken[FM_RIDGE_BLOCK] = {0}, blocks = 0;
    g_autofree size_t *places = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        const size_t place = fm_random_hash(0, items[i]) % FM_RIDGE_BLOCK;
        places[i] = taken[place]++ * FM_RIDGE_BLOCK + place;
        blocks = MAX(blocks, taken[place]);
    }
    g_autofree uint32_t *placed = g_new0(uint32_t, blocks * FM_RIDGE_BLOCK);
    for (size_t i = 0; i < count; i++)
        placed[places[i]] = items[i];

    g_auto(FmMatrix) all = fm_ridge_apply_items(ridge, placed, blocks * FM_RIDGE_BLOCK);
    FmMatrix outputs = fm_matrix_new(all.rows, count);
    for (size_t j = 0; j < all.rows; j++)
        for (size_t i = 0; i < count; i++)
            fm_matrix_row(&outputs, j)[i] = fm_matrix_row(&all, j)[places[i]];
    return outputs;
}

static size_t row_after(const FmMemo *memo, uint32_t item)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(memo->rows, GUINT_TO_POINTER(item)));
}

void fm_memo_expect(FmMemo *memo, const uint32_t *items, size_t count)
{
    const size_t classes = memo->ridge->balance.count;
    if (count * classes > MOST_VALUES)
        return;
    if (memo->values->len > MOST_VALUES) {
        g_hash_table_remove_all(memo->rows);
        g_array_set_size(memo->values, 0);
    }

    g_autofree uint32_t *missing = g_new(uint32_t, count);
    const size_t known = memo->values->len / classes;
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        if (row_after(memo, items[i]) > 0)
            continue;
        missing[added++] = items[i];
        g_hash_table_insert(memo->rows, GUINT_TO_POINTER(items[i]),
                            GSIZE_TO_POINTER(known + added));
    }
    g_auto(FmMatrix) outputs = compute(memo->ridge, missing, added);
    g_array_set_size(memo->values, (guint)((known + added) * classes));
    for (size_t i = 0; i < added; i++)
        for (size_t j = 0; j < classes; j++)
            g_array_index(memo->values, float, (known + i) * classes + j) =
                fm_matrix_row(&outputs, j)[i];
}

FmMatrix fm_memo_outputs(const FmMemo *memo, const uint32_t *items, size_t count)
{
    const size_t classes = memo->ridge->balance.count;
    FmMatrix outputs = fm_matrix_new(classes, count);
    for (size_t i = 0; i < count; i++) {
        const size_t after = row_after(memo, items[i]);
        if (after == 0) {
            fm_matrix_clear(&outputs);
            return compute(memo->ridge, items, count);
        }
        for (size_t j = 0; j < classes; j++)
            fm_matrix_row(&outputs, j)[i] =
                g_array_index(memo->values, float, (after - 1) * classes + j);
    }
    return outputs;
}
