/* MinRisk, MU and RS on LLGC, against the first paper's formulas worked from the vectors up. */
#include "learn/baselines/baselines.h"
#include "rig.h"

/* Steps 1 and 2 of LLGC, and Q = (I - alpha S)^-1. */
static double *literal_q(const FmMatrix *x, double sigma)
{
    const size_t n = x->rows;
    g_autofree double *a = g_malloc0_n(n * n, sizeof(double));
    g_autofree double *degree = g_new0(double, n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            degree[i] += a[i * n + j] =
                i == j ? 0 : exp(-rig_distance2(x, i, j) / (2 * sigma * sigma));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            a[i * n + j] = (i == j) - RIG_ALPHA * a[i * n + j] / sqrt(degree[i] * degree[j]);
    double *q = rig_identity(n);
    rig_solve(a, q, n, n);
    return q;
}

static uint32_t least_open(const Rig *rig, const double *values)
{
    uint32_t best = UINT32_MAX;
    for (uint32_t k = 0; k < rig->shape.items; k++)
        if (rig->state.open_counts[k] && (best == UINT32_MAX || values[k] < values[best]))
            best = k;
    return best;
}

static Rig *started(uint64_t seed)
{
    const RigShape shape = {41 + 5 * seed, 4 + seed % 5, 2 + seed % 8, seed % 2 ? 0.1 : 0.2, seed};
    Rig *rig = rig_new(&fm_llgc, shape);
    for (size_t item = 0; item < shape.classes; item++)
        rig_label(rig, item);
    return rig;
}

static void test_table_one(void)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        g_autoptr(Rig) rig = started(seed);
        g_autofree double *q = literal_q(&rig->vectors, rig->shape.sigma);
        for (size_t query = 0; query < 10; query++) {
            g_auto(FmNodeScores) y = rig_labels(rig);
            g_autofree double *risks = rig_table_one(q, &y);
            const uint32_t item = rig_choose(rig, &fm_minrisk_paper);
            g_assert_cmpuint(item, ==, least_open(rig, risks));
            rig_label(rig, item);
        }
    }
}

static void test_margin(void)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        g_autoptr(Rig) rig = started(seed);
        const size_t n = rig->shape.items;
        g_autofree double *q = literal_q(&rig->vectors, rig->shape.sigma);
        g_autofree double *margins = g_new0(double, n);
        for (size_t query = 0; query < 10; query++) {
            for (size_t i = 0; i < n; i++) {
                double f[10] = {0}, first = 0, second = 0;
                for (size_t t = 0; t < rig->state.label_count; t++)
                    f[rig->state.labels[t].label] += q[i * n + rig->state.labels[t].item];
                for (size_t j = 0; j < G_N_ELEMENTS(f); j++) {
                    second = f[j] > first ? first : fmax(second, f[j]);
                    first = fmax(first, f[j]);
                }
                margins[i] = first - second;
            }
            const uint32_t item = rig_choose(rig, &fm_margin);
            g_assert_cmpuint(item, ==, least_open(rig, margins));
            rig_label(rig, item);
        }
    }
}

static void test_random_until_two_classes(void)
{
    g_autoptr(Rig) rig = rig_new(&fm_llgc, (RigShape){40, 5, 2, 0.2, 3});
    rig_label(rig, 0);
    rig_label(rig, 2);
    const uint32_t item = rig_choose(rig, &fm_random_order);
    g_assert_cmpuint(rig_choose(rig, &fm_minrisk_paper), ==, item);
    g_assert_cmpuint(rig_choose(rig, &fm_margin), ==, item);
}

/* Chi-squared with 19 degrees of freedom passes 50 about once in 8,000 tries. */
static void test_random_is_uniform(void)
{
    enum {
        ITEMS = 20,
        EACH = 200
    };
    g_autoptr(Rig) rig = rig_new(&fm_llgc, (RigShape){ITEMS, 5, 2, 0.2, 0});
    double counts[ITEMS] = {0}, chi_squared = 0;
    for (uint64_t seed = 0; seed < (uint64_t)ITEMS * EACH; seed++) {
        rig->state.method.seed = seed;
        counts[fm_random_order_next(&rig->state)]++;
    }
    for (size_t i = 0; i < ITEMS; i++)
        chi_squared += pow(counts[i] - EACH, 2) / EACH;
    g_assert_cmpfloat(chi_squared, <, 50);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/minrisk-paper/picks-as-table-one", test_table_one);
    g_test_add_func("/margin/picks-as-equation-twelve", test_margin);
    g_test_add_func("/random/leads-until-two-classes", test_random_until_two_classes);
    g_test_add_func("/random/is-uniform", test_random_is_uniform);
    return g_test_run();
}
