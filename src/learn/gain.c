/* The risk is the expected number of errors, the sum over the nodes of w_i (1 - max_j P(j|i)). The
 * answer j at node k adds column k of Q to F. The look-ahead takes it to move row i of P as it
 * would move the mean of a Gaussian field, by the surprise at k:
 *
 *     P'(t|i) = P(t|i) + q_ik ([t = j] - P(t|k))      q_ik = Q[i,k] / (1 + s_k / 2)
 *
 * where s_k, the sum of row k of F, is the weight of the labels that k has already. The expected P'
 * is P, so only a decision that changes removes any risk. (The paper's eq. (9) rewards confidence,
 * right or wrong, and so keeps feeding the class that leads.) With c_i the class now predicted:
 *
 *     gain(k) = sum over j of P(j|k) sum over i of w_i max(0, P'(j|i) - P'(c_i|i))
 *
 * j runs over the likeliest classes at k, and over one more that stands for all others, seen or
 * not: it has the rest of the chance as an answer, and a P of 0. So work starts from no labels, and
 * a part of the graph that no label reaches is asked about early.
 *
 * A term is 0 unless 2 q_ik exceeds row i's margin. Q is symmetric, so each row i is paired with
 * the k of its own strongest entries, until they fall that low. */
#include "learn/gain.h"

#include "base/parallel.h"

enum {
    RUN = 64,        /* columns that are ranked together */
    LEAST_REACH = 8, /* entries of a row */
    MOST_REACH = 64,
    NODES_PER_ENTRY = 12, /* in a small pool, lest one label seem to settle several classes */
};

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

void fm_odds_find(const FmBelief *belief, FmOdds *odds)
{
    const size_t count = belief->values.columns;
    for (size_t first = 0; first < count; first += RUN)
        rank_answers(&belief->values, first, MIN(RUN, count - first), odds + first);
}

static inline float above_zero(float x)
{
    return x > 0 ? x : 0;
}

size_t fm_gain_reach(const FmPropagator *q)
{
    return MIN(MIN(q->reach, MOST_REACH), MAX(LEAST_REACH, q->nodes / NODES_PER_ENTRY));
}

/* What an answer at k is expected to gain at i, for each unit of w_i. */
static inline float gain_at(const FmMatrix *p, const FmOdds *odds, size_t i, size_t k, float q)
{
    if (p->rows == 0)
        return q;
    const size_t leader = odds[i].slot[0];
    const float lead = odds[i].chance[0] - q * fm_matrix_row(p, leader)[k]; /* P'(c_i|i) */
    float gain = 0, rest = 1;
    for (size_t a = 0; a < FM_LIKELY_ANSWERS; a++) {
        const size_t j = odds[k].slot[a];
        const float chance = odds[k].chance[a];
        const float raised = fm_matrix_row(p, j)[i] + q * (1 - chance);
        gain += j == leader ? 0 : chance * above_zero(raised - lead);
        rest -= chance;
    }
    return gain + rest * above_zero(q - lead);
}

FM_VECTORIZED void fm_gain_compute(const FmPropagator *q, const FmBelief *belief,
                                   const FmOdds *odds, const float *weights, float *gains)
{
    g_autofree float *step = g_new(float, q->nodes); /* q_ik / Q[i,k] */
    float largest = 0;
    for (size_t k = 0; k < q->nodes; k++) {
        step[k] = 1 / (1 + belief->total[k] / 2);
        largest = MAX(largest, step[k]);
        gains[k] = 0;
    }
    const size_t reach = fm_gain_reach(q);
    for (size_t i = 0; i < q->nodes; i++) {
        const float *strength = q->strength + i * q->reach;
        const float least = (odds[i].chance[0] - odds[i].chance[1]) / 2;
        for (size_t at = 0; at < reach && largest * strength[at] > least; at++) {
            const size_t k = q->strongest[i * q->reach + at];
            const float influence = step[k] * strength[at];
            if (influence > least)
                gains[k] += weights[i] * gain_at(&belief->values, odds, i, k, influence);
        }
    }
}
