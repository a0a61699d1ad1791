#include "learn/belief.h"

#include "base/parallel.h"
#include "learn/decay.h"

#include <math.h>

static const float SHARPNESS = 1.5F; /* T / ln(labels) */
static const float VOTE_POWER = 0.5F;
static const float SURPLUS_POWER = 0.5F;
static const float RIDGE_WEIGHT = 1.0F;
static const float FRESH_WEIGHT = 1.0F;
static const float EPS_CONF = 1.0F;

FmBelief fm_belief_new(size_t classes, size_t count)
{
    return (FmBelief){fm_matrix_new(classes, count), g_new0(float, count), g_new0(float, count)};
}

void fm_belief_clear(FmBelief *belief)
{
    fm_matrix_clear(&belief->values);
    g_free(belief->total);
    g_free(belief->fresh);
    *belief = (FmBelief){0};
}

FM_VECTORIZED void fm_belief_score(FmBelief *belief, const FmBalance *balance,
                                   const FmMatrix *ridge, const FmBalance *fitted)
{
    const size_t count = belief->values.columns;
    g_autofree float *graph_weight = g_new0(float, count);
    g_autofree float *ridge_weight = g_new(float, count);
    float *total = belief->total;
    for (size_t j = 0; j < balance->count; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        const float vote = powf((float)balance->labels[j], -VOTE_POWER) *
                           powf(balance->surplus[j], -SURPLUS_POWER);
        for (size_t i = 0; i < count; i++) {
            total[i] += row[i];
            row[i] *= vote;
            graph_weight[i] += row[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const float fresh = total[i] > 0 ? FRESH_WEIGHT * belief->fresh[i] / total[i] : 0;
        graph_weight[i] = total[i] > 0 ? (2 - RIDGE_WEIGHT * (1 - fresh)) / graph_weight[i] : 0;
        ridge_weight[i] = RIDGE_WEIGHT * (1 - fresh);
    }
    for (size_t j = 0; j < balance->count; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            row[i] *= graph_weight[i];
    }
    for (size_t j = 0; j < fitted->count; j++) {
        float *row = fm_matrix_row(&belief->values, balance->slot[fitted->id[j]]);
        const float *outputs = fm_matrix_row(ridge, j);
        for (size_t i = 0; i < count; i++)
            row[i] += ridge_weight[i] * outputs[i];
    }
}

static float temperature(const FmBalance *balance)
{
    float labels = 0;
    for (size_t j = 0; j < balance->count; j++)
        labels += (float)balance->labels[j] / balance->surplus[j];
    return SHARPNESS * logf(labels);
}

FM_VECTORIZED void fm_belief_calibrate(FmBelief *belief, const FmBalance *balance, float eps)
{
    const size_t count = belief->values.columns;
    const float sharpness = temperature(balance);
    g_autofree float *best = g_new0(float, count);
    g_autofree float *sum = g_new(float, count);
    for (size_t j = 0; j < balance->count; j++) {
        const float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            best[i] = row[i] > best[i] ? row[i] : best[i];
    }
    /* The unseen class competes too, with a score of 0: one class alone is no certainty. */
    for (size_t i = 0; i < count; i++)
        sum[i] = fm_decay(sharpness * best[i]);
    for (size_t j = 0; j < balance->count; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++) {
            row[i] = fm_decay(sharpness * (best[i] - row[i]));
            sum[i] += row[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        sum[i] = belief->total[i] / ((belief->total[i] + eps * EPS_CONF) * sum[i]);
    for (size_t j = 0; j < balance->count; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            row[i] *= sum[i];
    }
}
