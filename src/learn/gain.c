/* The paper's risk is the sum over the items of 1 - m_i / s_i, where m_i is the largest entry of
 * row i of F and s_i its sum. The answer j at node k adds Q[i,k] to F[i,j], and the row's risk
 * becomes
 *
 *     1 - max(m_i, F[i,j] + Q[i,k]) / (s_i + Q[i,k])
 *
 * Its eq. (9) takes the fall from the one to the other. That rewards confidence, right or wrong,
 * and so keeps feeding the class that leads. Here the fall is taken from the risk that the present
 * decision would have after the answer. That is 0 unless the decision changes:
 *
 *     gain(k) = sum over j of P(j|k) sum over i not now predicted j of
 *               weight_i max(0, F[i,j] + Q[i,k] - m_i) / (s_i + eps + Q[i,k])
 *
 * j runs over the likeliest classes, and over one not seen yet, whose F is 0 and whose chance is
 * eps / (s_k + eps), with eps the mean of Q. So work starts from no labels, and a part of the graph
 * that no label reaches is asked about early. A prediction divides F by the number of a class's
 * labels, so the first label of a class counts for more than one: its Q[i,k] is multiplied by the
 * novelty, the square root of the labels that a class has. That keeps up the search for classes.
 *
 * A term is 0 unless Q[i,k] exceeds row i's margin. Q is symmetric, so each row i is paired with
 * the k of its own strongest entries, until they fall to that margin. */
#include "learn/gain.h"

#include "base/limits.h"
#include "base/parallel.h"

#include <float.h>

enum {
    RUN = 64,             /* rows of F that are summarised together */
    LEAST_REACH = 8,      /* entries of a row */
    NODES_PER_ENTRY = 12, /* in a small pool, lest one label seem to settle several classes */
};

typedef struct {
    float best[RUN], second[RUN], sum[RUN];
} Rows;

/* Each class sinks through the ranks of a run of columns at once, swapping with what it beats. */
FM_VECTORIZED static void rank_answers(const FmMatrix *chances, size_t first, size_t count,
                                       FmOdds *odds)
{
    float ranked[FM_LIKELY_ANSWERS][RUN] = {0};
    uint32_t slots[FM_LIKELY_ANSWERS][RUN] = {0};
    for (uint32_t j = 0; j < chances->rows; j++) {
        const float *row = fm_matrix_row(chances, j) + first;
        for (size_t i = 0; i < count; i++) {
            float chance = row[i];
            uint32_t slot = j;
            for (size_t a = 0; a < FM_LIKELY_ANSWERS; a++) {
                const float held = ranked[a][i];
                const uint32_t swap = (slots[a][i] ^ slot) & -(uint32_t)(chance > held);
                ranked[a][i] = MAX(chance, held);
                chance = MIN(chance, held);
                slots[a][i] ^= swap;
                slot ^= swap;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t a = 0; a < FM_LIKELY_ANSWERS; a++) {
            odds[i].chance[a] = ranked[a][i];
            odds[i].slot[a] = (uint16_t)slots[a][i];
        }
    }
}

void fm_odds_find(const FmBelief *belief, float eps, FmOdds *odds)
{
    const size_t count = belief->values.columns;
    for (size_t first = 0; first < count; first += RUN)
        rank_answers(&belief->values, first, MIN(RUN, count - first), odds + first);
    for (size_t i = 0; i < count; i++)
        odds[i].unseen = eps / (belief->total[i] + eps);
}

static inline float above_zero(float x)
{
    return x > 0 ? x : 0;
}

FM_VECTORIZED static void summarize(const FmScaledColumns *f, size_t first, size_t count,
                                    Rows *rows)
{
    *rows = (Rows){0};
    for (size_t j = 0; j < f->classes; j++) {
        const float *column = f->columns[j] + first, scale = f->scales[j];
        for (size_t i = 0; i < count; i++) {
            const float value = scale * column[i];
            const float lower = MIN(value, rows->best[i]);
            rows->second[i] = MAX(lower, rows->second[i]);
            rows->best[i] = MAX(value, rows->best[i]);
            rows->sum[i] += value;
        }
    }
}

size_t fm_gain_reach(const FmSpread *q)
{
    return MIN(q->reach, MAX(LEAST_REACH, q->nodes / NODES_PER_ENTRY));
}

FM_VECTORIZED static void add_row(const FmSpread *q, const FmScaledColumns *f, const FmOdds *odds,
                                  size_t i, const Rows *rows, float weight, float *gains)
{
    const float best = rows->best[i % RUN], total = rows->sum[i % RUN] + q->mean;
    const float margin = MIN(best - rows->second[i % RUN], best / f->novelty);
    const float *strength = q->strength + i * q->reach;
    const uint16_t *strongest = q->strongest + i * q->reach;
    if (!(strength[0] > margin))
        return;

    float gaps[FM_MAX_CLASSES]; /* how far each class is behind; the leader cannot take over */
    gaps[0] = FLT_MAX;
    for (size_t j = 0; j < f->classes; j++) {
        const float value = f->scales[j] * f->columns[j][i];
        gaps[j] = value == best && best > 0 ? FLT_MAX : best - value;
    }
    for (size_t at = 0, reach = fm_gain_reach(q); at < reach && strength[at] > margin; at++) {
        const FmOdds *answer = &odds[strongest[at]];
        const float entry = strength[at], first = f->novelty * entry;
        float seen = 0;
        for (size_t a = 0; a < FM_LIKELY_ANSWERS; a++)
            seen += answer->chance[a] * above_zero(entry - gaps[answer->slot[a]]);
        const float unseen = answer->unseen * above_zero(first - best);
        gains[strongest[at]] += weight * (seen / (total + entry) + unseen / (total + first));
    }
}

void fm_gain_compute(const FmSpread *q, const FmScaledColumns *f, const FmOdds *odds,
                     const float *weights, float *gains)
{
    memset(gains, 0, q->nodes * sizeof *gains);
    for (size_t first = 0; first < q->nodes; first += RUN) {
        const size_t count = MIN(RUN, q->nodes - first);
        Rows rows;
        summarize(f, first, count, &rows);
        for (size_t i = first; i < first + count; i++)
            if (weights[i] > 0)
                add_row(q, f, odds, i, &rows, weights[i], gains);
    }
}
