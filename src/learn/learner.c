#include "learn/learner.h"

FmSamples fm_samples_of_items(const FmModelState *state, const uint32_t *items, size_t count)
{
    return (FmSamples){fm_matrix_gather(state->vectors, items, count),
                       fm_graph_blend(state->graph, items, count), items};
}

void fm_samples_clear(FmSamples *samples)
{
    fm_matrix_clear(&samples->vectors);
    fm_sparse_rows_clear(&samples->blend);
}
