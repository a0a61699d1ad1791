/* MinRisk for the harmonic solution, after Zhu, Lafferty and Ghahramani (2003).
 *
 * Labeling k as class j turns row i of F into F_i + q_i (e_j - F_k), where q is k's influence. With
 * b_it = F_it - q_i F_kt, and since q is not negative, the row's maximum is then
 * max(max_t b_it, b_ij + q_i).
 *
 * The expected F after an answer is the F before it. So only decisions that change remove risk, and
 * on this learner the selectors minrisk and minrisk-paper are one and the same. */
#include "base/parallel.h"
#include "learn/baselines/baselines.h"
#include "learn/baselines/expected_risk.h"

FM_VECTORIZED static double certainty_after(const FmRiskTerms *now, size_t k, const double *q,
                                            double *restrict top)
{
    const size_t nodes = now->nodes;
    memset(top, 0, nodes * sizeof *top);
    for (size_t t = 0; t < now->classes; t++) {
        const double *f = fm_risk_column(now, t), own = f[k];
        for (size_t i = 0; i < nodes; i++)
            top[i] = MAX(top[i], f[i] - q[i] * own);
    }

    double total = 0;
    for (size_t j = 0; j < now->classes; j++) {
        const double *f = fm_risk_column(now, j), *weight = now->weight, rise = 1 - f[k];
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < nodes; i++) {
            const double other = top[i], raised = f[i] + q[i] * rise;
            sum += weight[i] * MAX(other, raised);
        }
        total += fm_risk_probability(now, k, j) * sum;
    }
    return total;
}

static void forecast(G_GNUC_UNUSED const void *data, const FmRiskTerms *now, size_t begin,
                     size_t end, double *certainty)
{
    g_autofree double *influence = g_new(double, (end - begin) * now->nodes);
    g_autofree double *top = g_new(double, now->nodes);
    now->learner->type->influence(now->learner->self, begin, end, influence);
    for (size_t k = begin; k < end; k++)
        certainty[k] = certainty_after(now, k, influence + (k - begin) * now->nodes, top);
}

static uint32_t choose(G_GNUC_UNUSED void *self, const FmModelState *state,
                       const FmLearner *learner)
{
    return fm_risk_choose(state, learner, forecast, NULL);
}

const FmSelectorType fm_minrisk_harmonic = {.choose = choose};
