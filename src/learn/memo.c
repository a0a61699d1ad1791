#include "learn/memo.h"

enum {
    MOST_VALUES = 1 << 22
};

struct FmMemo {
    const FmRidge *ridge;
    GHashTable *rows; /* item -> 1 + its row of `values` */
    GArray *values;   /* one float a class in each row */
};

FmMemo *fm_memo_new(const FmRidge *ridge)
{
    FmMemo *memo = g_new(FmMemo, 1);
    *memo = (FmMemo){ridge, g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(float))};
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
    g_auto(FmMatrix) outputs = fm_ridge_apply_items(memo->ridge, missing, added);
    g_array_set_size(memo->values, (guint)((known + added) * classes));
    for (size_t i = 0; i < added; i++)
        for (size_t j = 0; j < classes; j++)
            g_array_index(memo->values, float, (known + i) * classes + j) =
                fm_matrix_row(&outputs, j)[i];
}

bool fm_memo_recall(const FmMemo *memo, const uint32_t *items, size_t count, FmMatrix *outputs)
{
    const size_t classes = memo->ridge->balance.count;
    *outputs = fm_matrix_new(classes, count);
    for (size_t i = 0; i < count; i++) {
        const size_t after = row_after(memo, items[i]);
        if (after == 0) {
            fm_matrix_clear(outputs);
            return false;
        }
        for (size_t j = 0; j < classes; j++)
            fm_matrix_row(outputs, j)[i] =
                g_array_index(memo->values, float, (after - 1) * classes + j);
    }
    return true;
}
