#include "learn/survey.h"

#include "base/random.h"
#include "learn/basis.h"
#include "learn/belief.h"
#include "learn/leave_out.h"
#include "linalg/neighbours.h"

#include <math.h>

enum {
    MOST_LABELS = 2048,     /* in the ridge: a resumed session waits for one survey */
    MOST_SAMPLED = 8192,    /* items searched for hard ones, a new sample each time */
    SAMPLED_PER_LABEL = 16, /* early on there is little time, and whole nodes matter more */
    MOST_HARD_ITEMS = 512,  /* which every step weighs again */
};

FmSurvey *fm_survey_new(const FmModelState *state, const FmKernel *kernel, size_t label_count)
{
    FmSurvey *survey = g_new0(FmSurvey, 1);
    survey->graph = state->graph;
    survey->seed = state->method.seed;
    survey->labels = g_memdup2(state->labels, label_count * sizeof *state->labels);
    survey->label_count = label_count;
    survey->kernel = *kernel;
    survey->kernel.cancelled = &survey->cancelled;
    return survey;
}

void fm_survey_free(FmSurvey *survey)
{
    if (!survey)
        return;
    g_free(survey->labels);
    fm_ridge_free(survey->ridge);
    fm_matrix_clear(&survey->at_nodes);
    g_free(survey->hard_items);
    fm_sparse_rows_clear(&survey->hard_blend);
    fm_matrix_clear(&survey->at_hard_items);
    g_free(survey);
}

bool fm_survey_matches(const FmSurvey *survey, const FmModelState *state, size_t label_count)
{
    return survey && survey->label_count == label_count && label_count <= state->label_count &&
           memcmp(survey->labels, state->labels, label_count * sizeof *state->labels) == 0;
}

static void survey_nodes(FmSurvey *survey, const bool *labeled)
{
    const size_t nodes = fm_graph_nodes(survey->graph);
    g_autofree uint32_t *items = g_new0(uint32_t, nodes);
    for (size_t node = 0; node < nodes; node++) {
        size_t count, at = 0;
        const uint32_t *members = fm_graph_members(survey->graph, node, &count);
        while (at + 1 < count && labeled[members[at]])
            at++;
        if (count > 0)
            items[node] = members[at];
    }
    survey->at_nodes = fm_ridge_apply_items(survey->ridge, items, nodes);
}

/* One item from each of so many equal stretches of the pool, unless it has a label. */
static uint32_t *sample_unlabeled(const FmSurvey *survey, const bool *labeled, size_t *count)
{
    const size_t items = fm_graph_items(survey->graph);
    const size_t wanted = MIN(MOST_SAMPLED, survey->label_count * SAMPLED_PER_LABEL);
    const size_t stretches = MIN(items, wanted);
    FmRandom random = {fm_random_hash(survey->seed, survey->label_count)};
    uint32_t *sample = g_new(uint32_t, stretches);
    *count = 0;
    for (uint64_t i = 0; i < stretches; i++) {
        const size_t begin = i * items / stretches, end = (i + 1) * items / stretches;
        const size_t item = begin + fm_random_below(&random, end - begin);
        if (!labeled[item])
            sample[(*count)++] = (uint32_t)item;
    }
    return sample;
}

static void find_hard_items(FmSurvey *survey, const bool *labeled)
{
    const size_t nodes = fm_graph_nodes(survey->graph);
    size_t sampled, found = 0;
    g_autofree uint32_t *sample = sample_unlabeled(survey, labeled, &sampled);
    g_auto(FmMatrix) outputs = fm_ridge_apply_items(survey->ridge, sample, sampled);
    g_autofree float *leads = fm_scores_margins(&outputs);

    g_autofree float *margins = g_new(float, nodes);
    g_autofree uint32_t *hardest = g_new0(uint32_t, nodes); /* where in the sample */
    for (size_t node = 0; node < nodes; node++)
        margins[node] = INFINITY;
    for (uint32_t i = 0; i < sampled; i++) {
        const size_t node = fm_graph_node_of(survey->graph, sample[i]);
        if (leads[i] < margins[node]) {
            found += margins[node] == INFINITY;
            margins[node] = leads[i];
            hardest[node] = i;
        }
    }

    const size_t count = MIN(found, MOST_HARD_ITEMS);
    uint32_t hard_nodes[MOST_HARD_ITEMS];
    float least[MOST_HARD_ITEMS];
    fm_neighbours_smallest(margins, nodes, count, hard_nodes, least);
    survey->hard_items = g_new(uint32_t, count);
    survey->at_hard_items = fm_matrix_new(outputs.rows, count);
    for (size_t i = 0; i < count; i++) {
        const size_t at = hardest[hard_nodes[i]];
        survey->hard_items[i] = sample[at];
        for (size_t j = 0; j < outputs.rows; j++)
            fm_matrix_row(&survey->at_hard_items, j)[i] = fm_matrix_row(&outputs, j)[at];
    }
    survey->hard_blend = fm_graph_blend(survey->graph, survey->hard_items, count);
}

void fm_survey_make(FmSurvey *survey)
{
    g_autofree bool *labeled = g_new0(bool, fm_graph_items(survey->graph));
    for (size_t i = 0; i < survey->label_count; i++)
        labeled[survey->labels[i].item] = true;
    survey->ridge = fm_basis_fit(&survey->kernel, survey->labels, survey->label_count, MOST_LABELS);
    survey->sharpness =
        fm_leave_out_sharpness(survey->graph, &survey->kernel, survey->labels, survey->label_count);
    survey_nodes(survey, labeled);
    find_hard_items(survey, labeled);
}
