/* F is linear in the labels, so a label's part of it comes straight out; for the ridge see ridge.c.
 * With score_ij the score of class j at label i without that label, and y_i its class, T maximises
 *
 *     sum over i of ln softmax(T score_i)[y_i]  -  (T - T0)^2 / (2 V)
 *
 * which is concave. T0 is ln(labels). T is 0 while they have one class, which is no certainty.
 * Otherwise it has a floor: the first labels lie far apart and predict each other badly, and at 0
 * all classes would tie everywhere.
 *
 * The queries are the hard items, so their share of errors says nothing about the pool. But they
 * were chosen without knowing their classes, and the chance of an error falls with the lead much as
 * it does for any item. */
#include "learn/leave_out.h"

#include "learn/basis.h"
#include "learn/belief.h"
#include "learn/column.h"

#include <math.h>

enum {
    MOST_JUDGES = 2048, /* labels in the ridge that judges them all */
    MOST_SAMPLED = 768, /* labels that T is fitted to */
    BISECTIONS = 8,
};

static const float PRIOR_VARIANCE = 2.0F; /* V */
static const float LEAST_SHARPNESS = 1.0F, MOST_SHARPNESS = 10.0F;

/* Below this part of what a label adds to F at its own item, the rest is rounding error. */
static const float ROUNDING = 1e-5F;

/* One class's column of F at the labels, each without its own part. */
static void spread_others(const FmGraph *graph, const FmObservation *labels,
                          const FmSparseRows *blend, int32_t class_id, float *values)
{
    g_autoptr(FmColumn) column = fm_column_new(graph);
    for (size_t i = 0; i < blend->rows; i++)
        if (labels[i].label == class_id)
            fm_column_add(column, labels[i].item);
    fm_column_blend(fm_column_values(column), blend, values);
    for (size_t i = 0; i < blend->rows; i++) {
        if (labels[i].label == class_id) {
            const float own = fm_column_own_part(graph, labels[i].item);
            values[i] = values[i] - own > ROUNDING * own ? values[i] - own : 0;
        }
    }
}

static FmBelief score_left_out(const FmGraph *graph, const FmRidge *ridge, const FmBalance *balance,
                               const FmObservation *labels, size_t count)
{
    g_autofree uint32_t *items = fm_labels_items(labels, count);
    g_auto(FmSparseRows) blend = fm_graph_blend(graph, items, count);
    FmBelief belief = fm_belief_new(balance->count, count);
    for (size_t j = 0; j < balance->count; j++)
        spread_others(graph, labels, &blend, balance->id[j], fm_matrix_row(&belief.values, j));
    g_auto(FmMatrix) outputs = fm_ridge_leave_out(ridge, labels, count);
    fm_belief_score(&belief, balance, &outputs, &ridge->balance);
    return belief;
}

void fm_leave_out_leads(const FmGraph *graph, const FmKernel *kernel, const FmObservation *labels,
                        size_t count, float *leads)
{
    g_autoptr(FmRidge) ridge = fm_basis_fit(kernel, labels, count, MOST_JUDGES);
    FmBalance balance;
    fm_balance_from_labels(&balance, labels, count);
    g_auto(FmBelief) belief = score_left_out(graph, ridge, &balance, labels, count);
    for (size_t i = 0; i < count; i++)
        leads[i] = fm_scores_lead(&belief.values, i, balance.slot[labels[i].label]);
}

/* The derivative by T of label i's term: its class's score less the expected score. */
static float label_slope(const FmMatrix *scores, size_t i, size_t slot, float sharpness)
{
    const float own = fm_matrix_row(scores, slot)[i];
    const float best = own - MIN(fm_scores_lead(scores, i, slot), 0);
    float sum = 0, expected = 0;
    for (size_t j = 0; j < scores->rows; j++) {
        const float score = fm_matrix_row(scores, j)[i], odds = expf(sharpness * (score - best));
        sum += odds;
        expected += odds * score;
    }
    return own - expected / sum;
}

/* A label that is alone in its class cannot be predicted by the others, and says nothing of T. */
static float slope(const FmRidge *ridge, const FmMatrix *scores, float sharpness)
{
    const FmBalance *balance = &ridge->balance;
    const float expected = logf((float)ridge->count);
    float sum = (expected - sharpness) / PRIOR_VARIANCE;
    for (size_t i = 0; i < ridge->count; i++) {
        const size_t slot = balance->slot[ridge->labels[i].label];
        if (balance->labels[slot] > 1)
            sum += label_slope(scores, i, slot, sharpness);
    }
    return sum;
}

float fm_leave_out_sharpness(const FmGraph *graph, const FmKernel *kernel,
                             const FmObservation *labels, size_t count)
{
    const size_t size = MIN(count, MOST_SAMPLED);
    g_autofree FmObservation *drawn = fm_basis_draw(labels, count, size);
    g_autoptr(FmRidge) ridge = fm_ridge_fit(kernel, drawn, size);
    if (ridge->balance.count == 1)
        return 0;
    g_auto(FmBelief) belief = score_left_out(graph, ridge, &ridge->balance, drawn, size);

    float low = LEAST_SHARPNESS, high = MOST_SHARPNESS;
    for (int i = 0; i < BISECTIONS; i++) {
        const float middle = (low + high) / 2;
        if (slope(ridge, &belief.values, middle) > 0)
            low = middle;
        else
            high = middle;
    }
    return low;
}
