/* The audit's interval, on simulated pools whose true accuracy is known. */
#include "assess/audit.h"
#include "base/parallel.h"
#include "session/class_edits.h"
#include "session/row_import.h"
#include "session_fixture.h"

#include <math.h>

enum {
    ITEMS = 500,
    DIMENSIONS = 8,
    CLASSES = 3,
    CHOSEN = 20,
    AUDITED = 40
};

/* Three clouds that overlap, so that some predictions are wrong however many labels there are. */
static FmMatrix overlapping_clouds(FmRandom *random)
{
    FmMatrix vectors = fm_matrix_new(ITEMS, DIMENSIONS);
    for (size_t item = 0; item < ITEMS; item++) {
        float *x = fm_matrix_row(&vectors, item);
        float square = 0;
        for (size_t d = 0; d < DIMENSIONS; d++) {
            x[d] = (float)(fm_random_unit(random) - fm_random_unit(random) + (d == item % CLASSES));
            square += x[d] * x[d];
        }
        for (size_t d = 0; d < DIMENSIONS; d++)
            x[d] /= sqrtf(square);
    }
    return vectors;
}

static double true_accuracy(FmSession *session)
{
    FmPrediction predictions[ITEMS];
    fm_model_predict(fm_session_model(session), NULL, ITEMS, FM_EFFORT_FINAL, predictions);
    size_t right = 0;
    for (size_t item = 0; item < ITEMS; item++)
        right += fixture_label(session, item) == FM_NO_CLASS &&
                 predictions[item].label == (int32_t)(item % CLASSES);
    return (double)right /
           (double)(ITEMS - fm_labels_totals(fm_session_label_state(session)).labeled);
}

static void audit(FmSession *session, size_t count, size_t wrong)
{
    for (size_t i = 0; i < count; i++) {
        FmQuery query;
        g_assert_true(fm_session_next_audit(session, &query, NULL));
        fixture_answer(session, query.item, (int32_t)((query.item + (i < wrong)) % CLASSES),
                       query.reason);
    }
}

static void test_coverage(void)
{
    const size_t trials = g_test_thorough() ? 1000 : 60;
    size_t covered = 0;
    double mean_truth = 0;
    double mean_estimate = 0;
    for (uint64_t seed = 0; seed < trials; seed++) {
        g_auto(FmMatrix) vectors = overlapping_clouds(&(FmRandom){seed});
        FmMethod method = {.seed = seed};
        g_assert_true(fm_method_resolve(&method, NULL));
        g_autoptr(FmGraph) graph = fm_method_build_graph(&method, &vectors, NULL, NULL);
        g_autoptr(FmSession) session =
            fm_session_open_transient(&method, graph, &vectors, CLASSES, NULL);
        for (size_t i = 0; i < CHOSEN; i++)
            fixture_step(session);
        audit(session, AUDITED, 0);

        g_auto(FmAudit) result = fm_audit_summarize(fm_session_label_state(session));
        const double truth = true_accuracy(session);
        g_assert_cmpuint(result.answered, ==, AUDITED);
        covered += result.low <= truth && truth <= result.high;
        mean_truth += truth / (double)trials;
        mean_estimate += (double)result.correct / AUDITED / (double)trials;
    }
    g_test_message("covered %zu of %zu; truth %.3f, estimate %.3f", covered, trials, mean_truth,
                   mean_estimate);
    g_assert_cmpfloat(mean_truth, <, 0.97);
    const double standard_error = sqrt(0.95 * 0.05 / (double)trials);
    g_assert_cmpfloat((double)covered / (double)trials, >=, 0.95 - 2 * standard_error);
    g_assert_cmpfloat_with_epsilon(mean_estimate, mean_truth, 0.03);
}

static void test_interval_and_table(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    for (size_t i = 0; i < 24; i++)
        fixture_step(session);
    audit(session, 10, 1);
    fixture_step(session);

    /* scipy.stats.binomtest(9, 10).proportion_ci() */
    g_auto(FmAudit) result = fm_audit_summarize(fm_session_label_state(session));
    g_assert_true(result.answered == 10 && result.correct == 9 && result.labels_since == 1);
    g_assert_cmpfloat_with_epsilon(result.low, 0.554984, 1e-5);
    g_assert_cmpfloat_with_epsilon(result.high, 0.997471, 1e-5);
    size_t diagonal = 0;
    for (size_t i = 0; i < result.classes; i++)
        diagonal += result.confusion[i * (result.classes + 1) + i];
    g_assert_cmpuint(diagonal, ==, 9);

    /* After many more labels, the old answers no longer speak of this model. */
    for (size_t i = 0; i < 10; i++)
        fixture_step(session);
    audit(session, 3, 0);
    g_auto(FmAudit) later = fm_audit_summarize(fm_session_label_state(session));
    g_assert_cmpuint(later.answered, ==, 3);
}

static size_t audited(const FmSession *session)
{
    g_auto(FmAudit) result = fm_audit_summarize(fm_session_label_state(session));
    return result.answered;
}

static void test_ends_with_its_export(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FmSession) session = fixture_open(fixture, "a");
    g_autoptr(FmSession) other = fixture_open(fixture, "b");
    fixture_step(other);
    audit(session, 5, 0);
    fixture_undo(session);
    g_assert_true(fm_classes_rename(session, 0, "upper", NULL));
    g_assert_cmpuint(audited(session), ==, 4);

    const FmImportRow row = {.item = fixture_next(session).item, .class_name = "upper"};
    g_assert_true(fm_session_import_rows(session, &row, 1, &(FmImportCounts){0}, NULL));
    g_assert_cmpuint(audited(session), ==, 0);
    fixture_undo(session);
    g_assert_true(fm_classes_merge(session, (int32_t[]){0}, 1, 1, NULL));
    g_assert_cmpuint(audited(session), ==, 0);
    fixture_undo(session);
    g_assert_true(fm_classes_remove(session, (int32_t[]){0}, 1, NULL));
    g_assert_cmpuint(audited(session), ==, 0);
    fixture_undo(session);
    g_assert_cmpuint(audited(session), ==, 4);

    fixture_undo(other);
    g_assert_cmpuint(audited(other), ==, 0);
    audit(session, 2, 0);
    g_assert_cmpuint(audited(session), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    fm_parallel_init();
    g_test_add_func("/audit/coverage", test_coverage);
    fixture_add("/audit/interval-and-table", test_interval_and_table);
    fixture_add("/audit/ends-with-its-export", test_ends_with_its_export);
    return g_test_run();
}
