/* MinRisk as the first paper's Table 1 has it, for a learner with F = QY.
 *
 * Labeling k as class j adds column k of Q to column j of F. (The paper prints the class as the
 * index of Q's column.) Q is not negative, so with q = Q_ik row i's maximum becomes
 * max(m_i, F_ij + q) and its sum s_i + q, and eq. (9) is the number of items less
 *
 *     sum_i  1 / (s_i + q)  sum_j  P(j|k) max(m_i, F_ij + q).
 *
 * That is one pass over Q, where the table's loops take O(n^2 c^2). */
#include "base/parallel.h"
#include "graph/rebuild.h"
#include "learn/lookahead.h"
#include "learn/papers.h"

#include <float.h>

/* The classes that share one division by s_i + q. */
enum {
    GROUP = 4
};

/* DBL_MIN makes 0 of the 0 / 0 in a row that no label reaches. */
FM_VECTORIZED static double group_certainty(const FmLookahead *now, const double *q,
                                            const double *const *f, const double *chance)
{
    const double *max = now->max, *sum = now->sum, *weight = now->weight;
    const double *f0 = f[0], *f1 = f[1], *f2 = f[2], *f3 = f[3];
    const double p0 = chance[0], p1 = chance[1], p2 = chance[2], p3 = chance[3];
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < now->nodes; i++) {
        const double m = max[i], step = q[i];
        const double expected = p0 * MAX(m, f0[i] + step) + p1 * MAX(m, f1[i] + step) +
                                p2 * MAX(m, f2[i] + step) + p3 * MAX(m, f3[i] + step);
        total += weight[i] * (expected / (sum[i] + step + DBL_MIN));
    }
    return total;
}

static double certainty_after(const FmLookahead *now, size_t k, const double *q)
{
    double total = 0;
    for (size_t first = 0; first < now->classes; first += GROUP) {
        const double *f[GROUP];
        double chance[GROUP];
        for (size_t j = 0; j < GROUP; j++) {
            const bool used = first + j < now->classes;
            f[j] = fm_lookahead_column(now, used ? first + j : first);
            chance[j] = used ? fm_lookahead_chance(now, k, first + j) : 0;
        }
        total += group_certainty(now, q, f, chance);
    }
    return total;
}

/* `columns` holds the columns of Q end to end, or is NULL for the graph's own Q. */
static void forecast(const void *columns, const FmLookahead *now, size_t begin, size_t end,
                     double *certainty)
{
    g_autofree double *scratch = g_new(double, now->nodes);
    for (size_t k = begin; k < end; k++) {
        const double *q = columns ? (const double *)columns + k * now->nodes
                                  : fm_graph_column(now->state->graph, k, scratch);
        certainty[k] = certainty_after(now, k, q);
    }
}

static uint32_t choose(void *columns, const FmState *state, const FmLearner *learner)
{
    return fm_lookahead_choose(state, learner, forecast, columns);
}

static void *invert_lnp(const FmState *state)
{
    g_auto(FmLinks) w = fm_rebuild_weights(fm_graph_centres(state->graph));
    return fm_rebuild_columns(&w, state->method.alpha);
}

const FmSelectorType fm_minrisk_paper = {.choose = choose};
const FmSelectorType fm_minrisk_lnp = {.create = invert_lnp, .destroy = g_free, .choose = choose};
