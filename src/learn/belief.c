/* For a row of F, with n_j the number of labels of class j times its surplus, and f = fresh / s:
 *
 *     share_j = (F_j^2 / n_j) / sum over t of (F_t^2 / n_t)
 *     score_j = (1 + f) share_j + (1 - f) ridge_j
 *     P_j     = softmax(T score)_j  s / (s + eps)
 *
 * F_j^2 / n_j is the sum of a class's columns times their mean. By the sum alone a class would win
 * by its number of labels, and by the mean alone a class of one label would claim as much as any.
 * The product also lifts the near classes above the faint background that many far ones add up to.
 *
 * Where the ridge lags behind, the graph stands in for it. T is the sharpness of leave_out.h. eps
 * stands for a class that has not been seen: it takes what is left of the chance, which far from
 * all labels is everything. */
#include "learn/belief.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>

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
        const float vote = 1 / ((float)balance->labels[j] * balance->surplus[j]);
        for (size_t i = 0; i < count; i++) {
            total[i] += row[i];
            row[i] *= row[i] * vote;
            graph_weight[i] += row[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const float fresh = total[i] > 0 ? belief->fresh[i] / total[i] : 0;
        graph_weight[i] = graph_weight[i] > FLT_MIN ? (1 + fresh) / graph_weight[i] : 0;
        ridge_weight[i] = 1 - fresh;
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

/* exp(-x) for x >= 0 as a power of its series at x / 256, which unlike the C library's can be
 * vectorised. It is good to 3 parts in 1,000 up to x = 10, and stops falling at 1e-13, so that
 * no product of two is denormal. Floats without a sign are ordered as their bits are, and
 * comparing those needs no branch. */
static inline float decay(float x)
{
    enum {
        SQUARINGS = 8
    };
    union {
        float value;
        uint32_t bits;
    } number = {fabsf(x)}, limit = {30};
    number.bits = MIN(number.bits, limit.bits);

    const float t = number.value / (1 << SQUARINGS);
    float power = 1 - t + t * t / 2;
    for (int i = 0; i < SQUARINGS; i++)
        power *= power;
    return power;
}

FM_VECTORIZED void fm_belief_calibrate(FmBelief *belief, float sharpness, float eps)
{
    const size_t count = belief->values.columns;
    g_autofree float *best = g_new0(float, count);
    g_autofree float *sum = g_new(float, count);
    for (size_t j = 0; j < belief->values.rows; j++) {
        const float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            best[i] = row[i] > best[i] ? row[i] : best[i];
    }
    /* The unseen class competes too, with a score of 0: one class alone is no certainty. */
    for (size_t i = 0; i < count; i++)
        sum[i] = decay(sharpness * best[i]);
    for (size_t j = 0; j < belief->values.rows; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++) {
            row[i] = decay(sharpness * (best[i] - row[i]));
            sum[i] += row[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        sum[i] = belief->total[i] / ((belief->total[i] + eps) * sum[i]);
    for (size_t j = 0; j < belief->values.rows; j++) {
        float *row = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            row[i] *= sum[i];
    }
}

float fm_scores_lead(const FmMatrix *scores, size_t i, size_t slot)
{
    float rival = scores->rows > 1 ? -FLT_MAX : 0;
    for (size_t j = 0; j < scores->rows; j++)
        if (j != slot)
            rival = MAX(rival, fm_matrix_row(scores, j)[i]);
    return fm_matrix_row(scores, slot)[i] - rival;
}

FM_VECTORIZED float *fm_scores_margins(const FmMatrix *scores)
{
    const size_t count = scores->columns;
    float *best = g_memdup2(scores->data, count * sizeof *best);
    g_autofree float *second = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        second[i] = scores->rows > 1 ? -FLT_MAX : 0;
    for (size_t j = 1; j < scores->rows; j++) {
        const float *row = fm_matrix_row(scores, j);
        for (size_t i = 0; i < count; i++) {
            const float lower = MIN(row[i], best[i]);
            second[i] = MAX(lower, second[i]);
            best[i] = MAX(row[i], best[i]);
        }
    }
    for (size_t i = 0; i < count; i++)
        best[i] -= second[i];
    return best;
}
