#include "session/merge/multi_value_register.h"

static bool is_answer(const FmStatement *statement)
{
    return statement->node->stands && statement->node->record.kind != FM_EVENT_STRIKE;
}

static bool is_opinion(const FmStatement *statement)
{
    return statement->node->record.reason == FM_REASON_SECOND;
}

/* One answer has several records if it also travelled in an export, or between files of format 1.
 */
static bool is_same_answer(const FmStatement *a, const FmStatement *b)
{
    const FmLogRecord *x = &a->node->record;
    const FmLogRecord *y = &b->node->record;
    return x->who == y->who && x->time == y->time && x->kind == y->kind && a->label == b->label;
}

static bool is_replaced(const FmStatement *answer, const FmStatement *end)
{
    for (const FmStatement *later = answer + 1; later < end; later++)
        if (is_answer(later) && !is_opinion(later) && fm_node_saw(later->node, answer->node))
            return true;
    return false;
}

/* Whether another record of this answer was undone where it was given, or replaced by a newer one.
 */
static bool is_stale_copy(const FmStatement *answer, const FmStatement *all, size_t count)
{
    const FmLogRecord *record = &answer->node->record;
    for (const FmStatement *copy = all; copy < all + count; copy++) {
        if (!is_same_answer(answer, copy) || fm_node_saw(answer->node, copy->node))
            continue;
        if (!copy->node->stands && record->reason == FM_REASON_IMPORT && !is_opinion(copy) &&
            copy->node->record.reason != FM_REASON_IMPORT)
            return true;
        for (const FmStatement *later = copy + 1; later < all + count; later++)
            if (is_answer(later) && !is_opinion(later) && later->node->record.time > record->time &&
                fm_node_saw(later->node, copy->node) && !is_replaced(later, all + count))
                return true;
    }
    return false;
}

static int compare_answers(const void *left, const void *right)
{
    const FmNode *a = ((const FmStatement *)left)->node;
    const FmNode *b = ((const FmStatement *)right)->node;
    if (is_opinion(left) != is_opinion(right))
        return is_opinion(left) - is_opinion(right);
    return (a->record.time > b->record.time) - (a->record.time < b->record.time);
}

static bool saw_any(const FmStatement *answer, const GArray *others)
{
    for (size_t i = 0; i < others->len; i++)
        if (fm_node_saw(answer->node, g_array_index(others, FmStatement, i).node))
            return true;
    return false;
}

static void list_answers(const FmStatement *all, size_t count, GArray *answers)
{
    /* The answers that remain, but give no label. */
    g_autoptr(GArray) emptied = g_array_new(false, false, sizeof(FmStatement));
    bool any_stands = false;
    for (const FmStatement *answer = all; answer < all + count; answer++) {
        if (!is_answer(answer) || is_replaced(answer, all + count) ||
            is_stale_copy(answer, all, count))
            continue;
        any_stands |= answer->label != FM_NO_CLASS && !saw_any(answer, emptied);
        if (answer->label != FM_NO_CLASS)
            g_array_append_vals(answers, answer, 1);
        else if (!is_opinion(answer) || answers->len == 0)
            g_array_append_vals(emptied, answer, 1);
    }
    /* Second opinions lapse with the answers that they were about. */
    if (!any_stands)
        g_array_set_size(answers, 0);
    g_array_sort(answers, compare_answers);
    const FmStatement *sorted = (const FmStatement *)answers->data;
    for (guint i = answers->len; i-- > 1;) {
        size_t first = 0;
        while (!is_same_answer(&sorted[first], &sorted[i]))
            first++;
        if (first < i)
            g_array_remove_index(answers, i);
    }
}

void fm_register_resolve(const FmStatement *all, size_t count, GArray *answers, GArray *strikes)
{
    list_answers(all, count, answers);
    for (const FmStatement *strike = all; strike < all + count; strike++) {
        bool holds = strike->node->stands && strike->node->record.kind == FM_EVENT_STRIKE &&
                     strike->label >= 0;
        for (const FmStatement *later = strike + 1; holds && later < all + count; later++)
            holds = !later->node->stands || later->label != strike->label ||
                    (is_answer(later) && !fm_node_saw(later->node, strike->node));
        if (holds)
            g_array_append_vals(strikes, strike, 1);
    }
}
