/* The harmonic solution against a direct solve, and its look-ahead against a full refit. */
#include "rig.h"

/* Turns Y into F: a labeled node keeps its row, and any other has its neighbours' mean. */
static void solve_harmonic(const double *w, FmNodeScores *y)
{
    const size_t n = y->nodes;
    g_autofree double *a = rig_identity(n);
    for (size_t i = 0; i < n; i++) {
        double degree = 0;
        for (size_t j = 0; j < n; j++)
            degree += w[i * n + j];
        for (size_t j = 0; j < n && fm_node_scores_sum(y, i) == 0; j++)
            a[i * n + j] -= w[i * n + j] / degree;
    }
    rig_solve(a, y->values, n, y->classes);
}

static Rig *started(uint64_t seed)
{
    const RigShape shape = {36 + seed, 6, 2 + seed % 3, seed % 2 ? 0.15 : 0, seed};
    Rig *rig = rig_new(&fm_gfhf, shape);
    for (size_t item = 0; item < 2 * shape.classes; item++)
        rig_label(rig, item);
    return rig;
}

static void test_direct_solve(void)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        g_autoptr(Rig) rig = started(seed);
        g_autofree double *w = fm_graph_dense_weights(rig->graph);
        g_auto(FmNodeScores) expected = rig_labels(rig);
        solve_harmonic(w, &expected);
        rig_fit(rig);
        rig_assert_scores(rig, &expected, 1e-5);
    }
}

static double refitted_risk(const Rig *rig, const double *w, size_t k, size_t answer)
{
    g_auto(FmNodeScores) f = rig_labels(rig);
    fm_node_scores_row(&f, k)[answer] = 1;
    solve_harmonic(w, &f);
    double risk = 0;
    for (size_t i = 0; i < f.nodes; i++)
        risk += 1 - fm_node_scores_row(&f, i)[fm_node_scores_class(&f, i)];
    return risk;
}

static void test_full_refit(void)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_autoptr(Rig) rig = started(seed);
        g_autofree double *w = fm_graph_dense_weights(rig->graph);
        for (size_t query = 0; query < 4; query++) {
            g_auto(FmNodeScores) f = rig_labels(rig);
            solve_harmonic(w, &f);
            g_autofree double *risks = g_new0(double, f.nodes);
            for (size_t k = 0; k < f.nodes; k++)
                for (size_t j = 0; j < f.classes && rig->state.open_counts[k]; j++)
                    risks[k] += fm_node_scores_row(&f, k)[j] * refitted_risk(rig, w, k, j);
            const uint32_t item = rig_choose(rig, &fm_minrisk_harmonic);
            rig_assert_least(rig, item, risks, 1e-5);
            rig_label(rig, item);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gfhf/equals-direct-solve", test_direct_solve);
    g_test_add_func("/gfhf/look-ahead-equals-full-refit", test_full_refit);
    return g_test_run();
}
