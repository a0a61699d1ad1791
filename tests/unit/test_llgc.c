/* The default learner: F, predictions, confidence and doubt. */
#include "base/parallel.h"
#include "clouds.h"
#include "learn/minrisk/minrisk.h"
#include "learn/model_private.h"

/* F is ZQZ'Y at the items, and QZ'Y at the nodes. */
static void assert_f_is_qy(Clouds *clouds, const double *q)
{
    const size_t n = clouds->graph->nodes;
    fm_model_update(clouds->model, clouds->log, clouds->count);
    fm_model_fit(clouds->model, FM_EFFORT_LIVE);
    const FmModelState *state = &clouds->model->state;
    for (int32_t j = 0; j < (int32_t)state->classes; j++) {
        if (state->class_counts[j] == 0)
            continue;
        g_autofree double *expected = g_new0(double, n);
        for (size_t at = 0; at < clouds->count; at++) {
            g_auto(FmSparseRows) z = fm_graph_blend(clouds->graph, &clouds->log[at].item, 1);
            for (size_t a = 0; a < z.width && clouds->log[at].label == j; a++)
                for (size_t i = 0; i < n; i++)
                    expected[i] += z.value[a] * q[z.index[a] * n + i];
        }
        for (size_t i = 0; i < n; i++)
            g_assert_cmpfloat_with_epsilon(fm_llgc_ridge_column(&clouds->model->learner, j)[i],
                                           expected[i], 3e-4 * expected[i] + 1e-7);
    }
}

/* Adds an answer, takes back the last few, or removes or changes an earlier one. */
static void change_log(Clouds *clouds, FmRandom *random)
{
    const size_t kind = fm_random_below(random, 10);
    const size_t at = clouds->count ? fm_random_below(random, clouds->count) : 0;
    const int32_t answers[] = {0, 2, 2, 5, FM_SKIPPED, FM_UNUSABLE};
    const int32_t answer = answers[fm_random_below(random, G_N_ELEMENTS(answers))];
    if (clouds->count < 4 || kind < 7)
        clouds_answer(clouds, clouds_next(clouds), answer);
    else if (kind == 7)
        clouds->count -= 1 + at % 3;
    else if (kind == 8)
        clouds->log[at] = clouds->log[--clouds->count];
    else
        clouds->log[at].label = answer;
}

static void test_f(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(120, 3, 1.2F), 3);
    g_autofree double *q = clouds_exact_q(clouds);
    FmRandom random = {1};
    clouds_answer(clouds, 0, 0);
    for (size_t step = 0; step < 150; step++) {
        change_log(clouds, &random);
        if (step > 10)
            assert_f_is_qy(clouds, q);
    }
}

/* A new model is given the log at once, and must say the same to the last bit. */
static void assert_resumes(Clouds *clouds)
{
    g_autoptr(FmModel) fresh = fm_model_new(&clouds->method, clouds->graph, &clouds->vectors, NULL);
    Clouds resumed = *clouds;
    resumed.model = fresh;
    g_assert_cmpuint(clouds_next(&resumed), ==, clouds_next(clouds));
    for (FmEffort effort = FM_EFFORT_LIVE; effort <= FM_EFFORT_FINAL; effort++) {
        const int bytes = (int)(clouds->vectors.rows * sizeof(FmPrediction));
        g_autofree FmPrediction *live = clouds_predict(clouds, effort);
        g_autofree FmPrediction *again = clouds_predict(&resumed, effort);
        g_assert_cmpmem(live, bytes, again, bytes);
    }
}

static void test_node_graph_resumes(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(CLOUDS_OF_BLENDS, 3, 1.5F), 3);
    const size_t n = clouds->graph->nodes;
    g_autofree double *q = g_malloc_n(n * n, sizeof *q);
    for (size_t k = 0; k < n; k++)
        fm_graph_column(clouds->graph, k, q + k * n);
    FmRandom random = {2};
    for (size_t step = 1; step <= 200; step++) {
        change_log(clouds, &random);
        if (step % 25 == 0) {
            assert_f_is_qy(clouds, q);
            assert_resumes(clouds);
        }
    }
}

static void test_unreached(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(150, 3, 0.2F), 3);
    clouds_answer(clouds, 1, 1);
    clouds_answer(clouds, 2, 2);
    g_autofree FmPrediction *predictions = clouds_predict(clouds, FM_EFFORT_FINAL);
    for (size_t i = 0; i < clouds->vectors.rows; i++)
        g_assert_cmpint(predictions[i].label, ==, i % 3 ? clouds_truth(clouds, i) : FM_NO_CLASS);
    g_assert_cmpint(clouds_truth(clouds, clouds_next(clouds)), ==, 0);
}

static void test_one_class(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(300, 3, 1.2F), 3);
    for (size_t item = 0; item < 150; item += 3)
        clouds_answer(clouds, item, 0);
    g_autofree FmPrediction *predictions = clouds_predict(clouds, FM_EFFORT_FINAL);
    for (size_t i = 0; i < clouds->vectors.rows; i++)
        g_assert_cmpfloat(predictions[i].confidence, <=, 0.5);
    g_assert_cmpint(clouds_truth(clouds, clouds_next(clouds)), !=, 0);
}

/* Each label's nearest other has the other class, so that left out, every one is predicted wrong.
 */
static void test_contrary_labels(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(300, 6, 0.8F), 6);
    for (size_t item = 0; item < 12; item++)
        clouds_answer(clouds, item, (int32_t)(item + item / 6) % 2);
    for (FmEffort effort = FM_EFFORT_LIVE; effort <= FM_EFFORT_FINAL; effort++) {
        g_autofree FmPrediction *predictions = clouds_predict(clouds, effort);
        for (size_t item = 0; item < 12; item++)
            g_assert_cmpint(predictions[item].label, ==, clouds->log[item].label);
    }
}

/* The fourth class has one label, in the midst of a class that has ten. */
static void test_class_of_one_label(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(600, 3, 1.2F), 3);
    for (size_t item = 0; item < 31; item++)
        clouds_answer(clouds, item, item < 30 ? clouds_truth(clouds, item) : 3);
    g_autofree FmPrediction *predictions = clouds_predict(clouds, FM_EFFORT_FINAL);
    size_t claimed = 0;
    double confidence = 0;
    for (size_t i = 31; i < clouds->vectors.rows; i++) {
        claimed += predictions[i].label == 3;
        confidence += predictions[i].label == 3 ? predictions[i].confidence : 0;
    }
    g_assert_cmpuint(claimed, >, 0);
    g_assert_cmpfloat(confidence / (double)claimed, <, 0.5);
}

static void test_flood(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(900, 3, 1.3F), 3);
    for (size_t item = 0; item < 30; item++)
        clouds_answer(clouds, item, clouds_truth(clouds, item));
    const double before = clouds_accuracy(clouds);
    for (size_t item = 30; item < 630; item += 3)
        clouds_answer(clouds, item, 0);
    g_assert_cmpfloat(clouds_accuracy(clouds), >, before - 0.02);
}

/* How many of the items without a label get 0.9 or more, and how many of those are wrong. */
static void count_sure(float width, size_t *sure, size_t *wrong)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(800, 4, width), 4);
    clouds_work(clouds, 120);
    g_autofree FmPrediction *predictions = clouds_predict(clouds, FM_EFFORT_FINAL);
    for (size_t i = 0; i < clouds->count; i++)
        predictions[clouds->log[i].item].confidence = 0;
    *sure = *wrong = 0;
    for (size_t i = 0; i < clouds->vectors.rows; i++) {
        *sure += predictions[i].confidence >= 0.9;
        *wrong +=
            predictions[i].confidence >= 0.9 && predictions[i].label != clouds_truth(clouds, i);
    }
}

static void test_confidence(void)
{
    size_t sure, wrong;
    count_sure(1, &sure, &wrong);
    g_assert_cmpuint(sure, >, 500);
    g_assert_cmpuint(10 * wrong, <=, sure);

    count_sure(1.5F, &sure, &wrong);
    g_assert_cmpuint(sure, >, 50);
    g_assert_cmpuint(10 * wrong, <=, sure);

    count_sure(4, &sure, &wrong); /* the classes all but coincide */
    g_assert_cmpuint(sure, <, 20);
}

/* Vectors from outside the pool always get the ridge's own outputs, and so are the reference. */
static void test_large_pool(void)
{
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(17000, 3, 1.3F), 3);
    const size_t items = clouds->vectors.rows;
    for (size_t item = 0; item < 600; item++)
        clouds_answer(clouds, item, clouds_truth(clouds, item));
    g_autofree FmPrediction *inside = clouds_predict(clouds, FM_EFFORT_FINAL);
    g_autofree FmPrediction *outside = g_new(FmPrediction, items);
    fm_model_predict_vectors(clouds->model, &clouds->vectors, outside);
    size_t differ = 0;
    double shift = 0;
    for (size_t i = 0; i < items; i++) {
        differ += inside[i].label != outside[i].label;
        shift += fabsf(inside[i].confidence - outside[i].confidence);
    }
    g_assert_cmpuint(differ, <, items / 1000);
    g_assert_cmpfloat(shift / (double)items, <, 0.01);
}

static void test_doubt(void)
{
    enum {
        LABELS = 90
    };
    g_autoptr(Clouds) clouds = clouds_new(clouds_vectors(400, 3, 0.9F), 3);
    clouds_answer(clouds, LABELS, FM_SKIPPED);
    for (size_t item = 0; item < LABELS; item++)
        clouds_answer(clouds, item, clouds_truth(clouds, item + (item % 10 == 0)));
    float margins[LABELS + 1];
    fm_model_update(clouds->model, clouds->log, clouds->count);
    fm_model_support(clouds->model, margins);
    g_assert_true(isinf(margins[0]));
    for (size_t wrong = 0; wrong < LABELS; wrong += 10) {
        size_t more_doubtful = 0;
        for (size_t item = 0; item < LABELS; item++)
            more_doubtful += margins[1 + item] < margins[1 + wrong];
        g_assert_cmpfloat(margins[1 + wrong], <, 0);
        g_assert_cmpuint(more_doubtful, <, LABELS / 5);
    }
}

int main(int argc, char **argv)
{
    fm_parallel_init();
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/llgc/f-is-qy-after-any-labels-and-undos", test_f);
    g_test_add_func("/llgc/the-node-graph-resumes-exactly", test_node_graph_resumes);
    g_test_add_func("/llgc/an-unreached-part-has-no-class-and-is-asked", test_unreached);
    g_test_add_func("/llgc/one-class-is-no-certainty", test_one_class);
    g_test_add_func("/llgc/contrary-labels-do-not-tie-the-classes", test_contrary_labels);
    g_test_add_func("/llgc/a-class-of-one-label-is-not-trusted", test_class_of_one_label);
    g_test_add_func("/llgc/many-labels-of-one-class-do-no-harm", test_flood);
    g_test_add_func("/llgc/confidence-follows-accuracy", test_confidence);
    g_test_add_func("/llgc/blended-outputs-decide-as-exact-ones", test_large_pool);
    g_test_add_func("/llgc/wrong-labels-are-the-most-doubtful", test_doubt);
    return g_test_run();
}
