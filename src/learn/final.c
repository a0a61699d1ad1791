#include "learn/final.h"

#include "learn/basis.h"
#include "learn/column.h"
#include "learn/leave_out.h"

enum {
    MOST_LABELS = 4096, /* in the ridge, whose cost is cubic. F has them all. */

    /* Blending pays from so many labels, and so many items a node. */
    LEAST_LABELS = 512,
    LEAST_ITEMS_PER_NODE = 8,
};

/* Of at most about 2. An item's own outputs hardly ever overturn so large a lead. */
static const float CLEAR_LEAD = 1.3F;

FmFinal *fm_final_new(const FmModelState *state, const FmKernel *kernel)
{
    const FmGraph *graph = state->graph;
    FmFinal *final = g_new0(FmFinal, 1);
    final->ridge = fm_basis_fit(kernel, state->labels, state->label_count, MOST_LABELS);
    final->sharpness = fm_leave_out_sharpness(graph, kernel, state->labels, state->label_count);
    if (state->label_count >= LEAST_LABELS &&
        fm_graph_items(graph) >= LEAST_ITEMS_PER_NODE * fm_graph_nodes(graph))
        final->at_centres = fm_ridge_apply(final->ridge, fm_graph_centres(graph));
    return final;
}

void fm_final_free(FmFinal *final)
{
    if (!final)
        return;
    fm_ridge_free(final->ridge);
    fm_matrix_clear(&final->at_centres);
    g_free(final);
}

/* Lists the subjects for which these outputs leave the class in question, and counts them. */
static size_t list_unclear(const FmFinal *final, const FmMatrix *outputs, const FmMatrix *f,
                           const FmBalance *balance, uint32_t *unclear)
{
    g_auto(FmBelief) belief = fm_belief_new(f->rows, f->columns);
    memcpy(belief.values.data, f->data, f->rows * f->columns * sizeof(float));
    fm_belief_score(&belief, balance, outputs, &final->ridge->balance);
    g_autofree float *margins = fm_scores_margins(&belief.values);
    size_t count = 0;
    for (uint32_t i = 0; i < f->columns; i++)
        if (margins[i] < CLEAR_LEAD)
            unclear[count++] = i;
    return count;
}

/* A vector from outside the pool may be far from every centre, and always gets its own outputs. */
FmMatrix fm_final_outputs(const FmFinal *final, const FmSubjects *subjects, const FmMatrix *f,
                          const FmBalance *balance)
{
    if (final->at_centres.rows == 0 || !subjects->items)
        return fm_ridge_apply(final->ridge, &subjects->vectors);

    FmMatrix outputs = fm_matrix_new(final->at_centres.rows, subjects->vectors.rows);
    for (size_t j = 0; j < outputs.rows; j++)
        fm_column_blend(fm_matrix_row(&final->at_centres, j), &subjects->blend,
                        fm_matrix_row(&outputs, j));

    g_autofree uint32_t *unclear = g_new(uint32_t, outputs.columns);
    const size_t count = list_unclear(final, &outputs, f, balance, unclear);
    g_auto(FmMatrix) vectors = fm_matrix_gather(&subjects->vectors, unclear, count);
    g_auto(FmMatrix) own = fm_ridge_apply(final->ridge, &vectors);
    for (size_t j = 0; j < outputs.rows; j++)
        for (size_t i = 0; i < count; i++)
            fm_matrix_row(&outputs, j)[unclear[i]] = fm_matrix_row(&own, j)[i];
    return outputs;
}
