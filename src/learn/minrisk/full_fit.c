#include "learn/minrisk/full_fit.h"

#include "graph/column_sum.h"
#include "learn/minrisk/label_subset.h"
#include "learn/minrisk/leave_one_out.h"

enum {
    MOST_LABELS = 4096, /* in the ridge, whose cost is cubic. F has them all. */

    /* Blending pays from so many labels, and so many items per node. */
    LEAST_LABELS = 512,
    LEAST_ITEMS_PER_NODE = 8,
};

/* Of at most about 2. An item's own outputs hardly ever overturn so large a margin. */
static const float CLEAR_MARGIN = 1.3F;

FmFullFit *fm_full_fit_new(const FmModelState *state, const FmKernel *kernel)
{
    const FmGraph *graph = state->graph;
    FmFullFit *final = g_new0(FmFullFit, 1);
    final->ridge = fm_label_subset_fit(kernel, state->labels, state->label_count, MOST_LABELS);
    final->inverse_temperature =
        fm_leave_one_out_inverse_temperature(graph, kernel, state->labels, state->label_count);
    if (state->label_count >= LEAST_LABELS &&
        fm_graph_items(graph) >= LEAST_ITEMS_PER_NODE * fm_graph_nodes(graph))
        final->at_centres = fm_ridge_apply(final->ridge, fm_graph_centres(graph));
    return final;
}

void fm_full_fit_free(FmFullFit *final)
{
    if (!final)
        return;
    fm_ridge_free(final->ridge);
    fm_matrix_clear(&final->at_centres);
    g_free(final);
}

/* Lists the samples for which these outputs leave the class in question, and counts them. */
static size_t list_unclear(const FmFullFit *final, const FmMatrix *outputs, const FmMatrix *f,
                           const FmClassBalance *balance, uint32_t *unclear)
{
    g_auto(FmPosterior) posterior = fm_posterior_new(f->rows, f->columns);
    memcpy(posterior.values.data, f->data, f->rows * f->columns * sizeof(float));
    fm_posterior_score(&posterior, balance, outputs, final->ridge);
    g_autofree float *margins = fm_scores_margins(&posterior.values);
    size_t count = 0;
    for (uint32_t i = 0; i < f->columns; i++)
        if (margins[i] < CLEAR_MARGIN)
            unclear[count++] = i;
    return count;
}

/* A vector from outside the pool may be far from every centre, and always gets its own outputs. */
FmMatrix fm_full_fit_outputs(const FmFullFit *final, const FmSamples *samples, const FmMatrix *f,
                             const FmClassBalance *balance)
{
    if (final->at_centres.rows == 0 || !samples->items)
        return fm_ridge_apply(final->ridge, &samples->vectors);

    FmMatrix outputs = fm_matrix_new(final->at_centres.rows, samples->vectors.rows);
    for (size_t j = 0; j < outputs.rows; j++)
        fm_column_sum_blend(fm_matrix_row(&final->at_centres, j), &samples->blend,
                            fm_matrix_row(&outputs, j));

    g_autofree uint32_t *unclear = g_new(uint32_t, outputs.columns);
    const size_t count = list_unclear(final, &outputs, f, balance, unclear);
    g_auto(FmMatrix) vectors = fm_matrix_gather(&samples->vectors, unclear, count);
    g_auto(FmMatrix) own = fm_ridge_apply(final->ridge, &vectors);
    for (size_t j = 0; j < outputs.rows; j++)
        for (size_t i = 0; i < count; i++)
            fm_matrix_row(&outputs, j)[unclear[i]] = fm_matrix_row(&own, j)[i];
    return outputs;
}
