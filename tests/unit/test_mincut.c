/* Minimum cuts against every possible labeling of small graphs. */
#include "learn/baselines/max_flow.h"
#include "rig.h"

enum {
    NODES = 11
};

static double cut_weight(const double *w, const int32_t *sides)
{
    double weight = 0;
    for (size_t i = 0; i < NODES; i++)
        for (size_t j = i + 1; j < NODES; j++)
            weight += sides[i] == sides[j] ? 0 : w[i * NODES + j];
    return weight;
}

/* The lightest cut over all ways to give the nodes from `node` on that have no class one. */
static double lightest(const double *w, int32_t *sides, int32_t classes, size_t node)
{
    if (node == NODES)
        return cut_weight(w, sides);
    if (sides[node] != FM_NO_CLASS)
        return lightest(w, sides, classes, node + 1);
    double best = INFINITY;
    for (sides[node] = 0; sides[node] < classes; sides[node]++)
        best = fmin(best, lightest(w, sides, classes, node + 1));
    sides[node] = FM_NO_CLASS;
    return best;
}

/* Half the edges are missing, and the others span up to thirty orders of magnitude. */
static void test_flow(void)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        FmRandom random = {seed};
        double w[NODES * NODES];
        for (size_t i = 0; i < G_N_ELEMENTS(w); i++)
            w[i] = fm_random_below(&random, 2)
                       ? pow(10, -fm_random_unit(&random) * (double)(seed % 31))
                       : 0;
        FmFlowRole roles[NODES];
        int32_t sides[NODES];
        for (size_t i = 0; i < NODES; i++) {
            sides[i] = i < 2 + seed % 4 ? (int32_t)(i % 2) : FM_NO_CLASS;
            roles[i] = sides[i] < 0 ? FM_FLOW_FREE : sides[i] ? FM_FLOW_SOURCE : FM_FLOW_SINK;
        }
        const double best = lightest(w, sides, 2, 0), tolerance = 1e-12 * best + 1e-300;

        g_autoptr(FmFlow) flow = fm_flow_new(w, NODES);
        bool inside[NODES];
        const double total = fm_flow_cut(flow, roles, inside);
        g_assert_cmpfloat_with_epsilon(total, best, tolerance);
        for (size_t i = 0; i < NODES; i++) {
            g_assert_true(sides[i] == FM_NO_CLASS || sides[i] == inside[i]);
            sides[i] = inside[i];
        }
        g_assert_cmpfloat_with_epsilon(cut_weight(w, sides), best, tolerance);
    }
}

/* With c classes the isolation heuristic is within 2 - 2 / c of the best, so exact for two. */
static void test_learner(void)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        const size_t classes = 2 + seed % 2;
        g_autoptr(Rig) rig = rig_new(&fm_mincut, (RigShape){NODES, 4, classes, 0.15, seed});
        for (size_t item = 0; item < 4; item++)
            rig_label(rig, item);
        rig_fit(rig);

        g_auto(FmNodeScores) y = rig_labels(rig);
        int32_t given[NODES], found[NODES];
        for (size_t i = 0; i < NODES; i++) {
            given[i] = fm_node_scores_class(&y, i);
            found[i] = fm_node_scores_class(&rig->f, i);
            g_assert_cmpint(found[i], !=, FM_NO_CLASS);
            g_assert_true(given[i] == FM_NO_CLASS || given[i] == found[i]);
        }
        g_autofree double *w = fm_graph_dense_weights(rig->graph);
        const double best = lightest(w, given, (int32_t)classes, 0);
        g_assert_cmpfloat(cut_weight(w, found), <=, (2 - 2 / (double)classes) * best * (1 + 1e-12));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/flow/equals-brute-force", test_flow);
    g_test_add_func("/mincut/meets-its-bound-by-brute-force", test_learner);
    return g_test_run();
}
