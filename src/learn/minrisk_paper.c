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
#include "learn/baselines/lnp_weights.h"
#include "learn/lookahead.h"
#include "learn/papers.h"

enum {
    GROUP = 4,  /* classes that share one division by s_i + q */
    PANEL = 8,  /* candidates that share one reading of F */
    LANES = 8,  /* rows at a time: a cache line of Q */
    AHEAD = 64, /* rows by which Q is fetched early, which the processor would not do by itself */
};

typedef struct {
    const double *max, *sum, *weight, *f[GROUP];
} Rows;

/* The candidates' columns of Q, and their chances of being each of a group's classes, and any. */
typedef struct {
    const double *q[PANEL];
    double chance[PANEL][GROUP], any[PANEL];
} Panel;

/* max(m, F + q) = q + max(m - q, F) saves an addition a class. */
static inline double row_certainty(const Rows *rows, const Panel *panel, size_t k, size_t i)
{
    const double *p = panel->chance[k], q = panel->q[k][i], rest = rows->max[i] - q;
    const double f0 = rows->f[0][i], f1 = rows->f[1][i], f2 = rows->f[2][i], f3 = rows->f[3][i];
    const double expected = panel->any[k] * q + (p[0] * MAX(rest, f0) + p[1] * MAX(rest, f1)) +
                            (p[2] * MAX(rest, f2) + p[3] * MAX(rest, f3));
    return rows->weight[i] * (expected / (rows->sum[i] + q));
}

/* The arguments come by value, so that they stay in registers. */
FM_VECTORIZED static void add_group(Rows rows, size_t count, Panel panel, double *certainty)
{
    double sums[PANEL][LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 8
        for (size_t k = 0; k < PANEL; k++) {
            __builtin_prefetch(panel.q[k] + MIN(i + AHEAD, count));
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++)
                sums[k][lane] += row_certainty(&rows, &panel, k, i + lane);
        }
    }
    for (size_t k = 0; k < PANEL; k++) {
        for (size_t lane = 0; lane < LANES; lane++)
            certainty[k] += sums[k][lane];
        for (size_t last = i; last < count; last++)
            certainty[k] += row_certainty(&rows, &panel, k, last);
    }
}

static void forecast_panel(const FmLookahead *now, const size_t *nodes, const double *const *q,
                           double *certainty)
{
    for (size_t first = 0; first < now->classes; first += GROUP) {
        Panel panel = {0};
        memcpy(panel.q, q, sizeof panel.q);
        Rows rows = {.max = now->max, .sum = now->sum, .weight = now->weight};
        for (size_t j = 0; j < GROUP; j++) {
            const bool used = first + j < now->classes;
            rows.f[j] = fm_lookahead_column(now, used ? first + j : first);
            for (size_t k = 0; used && k < PANEL; k++)
                panel.any[k] += panel.chance[k][j] = fm_lookahead_chance(now, nodes[k], first + j);
        }
        add_group(rows, now->nodes, panel, certainty);
    }
}

/* `columns` holds the columns of Q end to end, or is NULL for the graph's own Q. A short panel is
 * filled up with its last candidate. */
static void forecast(const void *columns, const FmLookahead *now, size_t begin, size_t end,
                     double *certainty)
{
    const size_t n = now->nodes;
    g_autofree double *scratch = g_malloc_n(PANEL * n, sizeof *scratch);
    for (size_t first = begin; first < end; first += PANEL) {
        size_t nodes[PANEL];
        const double *q[PANEL];
        for (size_t k = 0; k < PANEL; k++) {
            nodes[k] = MIN(first + k, end - 1);
            q[k] = columns ? (const double *)columns + nodes[k] * n
                           : fm_graph_column(now->state->graph, nodes[k], scratch + k * n);
        }
        double found[PANEL] = {0};
        forecast_panel(now, nodes, q, found);
        for (size_t k = 0; k < PANEL; k++)
            certainty[nodes[k]] = found[k];
    }
}

static uint32_t choose(void *columns, const FmModelState *state, const FmLearner *learner)
{
    return fm_lookahead_choose(state, learner, forecast, columns);
}

static void *invert_lnp(const FmModelState *state)
{
    g_auto(FmSparseRows) w = fm_lnp_weights(fm_graph_centres(state->graph));
    return fm_lnp_columns(&w, state->method.alpha);
}

const FmSelectorType fm_minrisk_paper = {.choose = choose};
const FmSelectorType fm_minrisk_lnp = {.create = invert_lnp, .destroy = g_free, .choose = choose};
