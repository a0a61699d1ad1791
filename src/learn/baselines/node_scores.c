#include "learn/baselines/node_scores.h"

void fm_node_scores_reset(FmNodeScores *field, const FmModelState *state)
{
    g_free(field->values);
    field->nodes = fm_graph_nodes(state->graph);
    field->classes = state->classes;
    field->values = g_new0(double, field->nodes * field->classes);
}

void fm_node_scores_count_labels(FmNodeScores *field, const FmModelState *state)
{
    fm_node_scores_reset(field, state);
    for (size_t i = 0; i < state->label_count; i++) {
        const FmObservation label = state->labels[i];
        fm_node_scores_row(field, fm_graph_node_of(state->graph, label.item))[label.label]++;
    }
}

void fm_node_scores_predict(FmNodeScores *field, const FmModelState *state,
                            const FmLearner *learner)
{
    fm_node_scores_reset(field, state);
    g_auto(FmSparseRows) identity = fm_sparse_rows_new(field->nodes, 1);
    for (uint32_t node = 0; node < field->nodes; node++) {
        identity.index[node] = node;
        identity.value[node] = 1;
    }
    const FmSamples nodes = {.vectors = *fm_graph_centres(state->graph), .blend = identity};
    learner->type->score(learner->self, &nodes, field->values);
}

void fm_node_scores_clear(FmNodeScores *field)
{
    g_free(field->values);
    *field = (FmNodeScores){0};
}

double fm_node_scores_sum(const FmNodeScores *field, size_t node)
{
    double sum = 0;
    for (size_t j = 0; j < field->classes; j++)
        sum += fm_node_scores_row(field, node)[j];
    return sum;
}

int32_t fm_node_scores_class(const FmNodeScores *field, size_t node)
{
    const double *row = fm_node_scores_row(field, node);
    size_t best = 0;
    for (size_t j = 1; j < field->classes; j++)
        if (row[j] > row[best])
            best = j;
    return row[best] > 0 ? (int32_t)best : FM_NO_CLASS;
}

void fm_node_scores_blend(const void *field, const FmSamples *samples, double *scores)
{
    const FmNodeScores *self = field;
    fm_sparse_rows_multiply(&samples->blend, self->values, self->classes, scores);
}
