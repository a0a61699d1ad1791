#include "learn/learner.h"

FmSubjects fm_subjects_of_items(const FmModelState *state, const uint32_t *items, size_t count)
{
    return (FmSubjects){fm_matrix_gather(state->vectors, items, count),
                        fm_graph_blend(state->graph, items, count), items};
}

void fm_subjects_clear(FmSubjects *subjects)
{
    fm_matrix_clear(&subjects->vectors);
    fm_sparse_rows_clear(&subjects->blend);
}
