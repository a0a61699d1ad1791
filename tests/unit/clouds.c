#include "clouds.h"

enum {
    DIMENSIONS = 8
};

FmMatrix clouds_vectors(size_t items, size_t classes, float width)
{
    FmMatrix vectors = fm_matrix_new(items, DIMENSIONS);
    FmRandom random = {items};
    for (size_t i = 0; i < items; i++) {
        float *row = fm_matrix_row(&vectors, i);
        for (size_t d = 0; d < DIMENSIONS; d++)
            row[d] = width * (float)(fm_random_unit(&random) - 0.5) + (d == i % classes ? 1.0F : 0);
    }
    return vectors;
}

Clouds *clouds_new(FmMatrix vectors, size_t classes)
{
    Clouds *clouds = g_new(Clouds, 1);
    *clouds = (Clouds){.classes = classes, .vectors = vectors};
    g_assert_true(fm_method_resolve(&clouds->method, NULL));
    clouds->graph = fm_method_build_graph(&clouds->method, &clouds->vectors, NULL, NULL);
    g_assert_nonnull(clouds->graph);
    clouds->model = fm_model_new(&clouds->method, clouds->graph, &clouds->vectors, NULL);
    clouds->log = g_new(FmObservation, vectors.rows);
    return clouds;
}

void clouds_free(Clouds *clouds)
{
    fm_model_free(clouds->model);
    fm_graph_free(clouds->graph);
    fm_matrix_clear(&clouds->vectors);
    g_free(clouds->log);
    g_free(clouds);
}

int32_t clouds_truth(const Clouds *clouds, size_t item)
{
    return (int32_t)(item % clouds->classes);
}

void clouds_answer(Clouds *clouds, size_t item, int32_t label)
{
    clouds->log[clouds->count++] = (FmObservation){(uint32_t)item, label};
}

uint32_t clouds_next(Clouds *clouds)
{
    uint32_t item;
    fm_model_update(clouds->model, clouds->log, clouds->count);
    g_assert_cmpuint(fm_model_choose(clouds->model, NULL, 0, &item, 1), ==, 1);
    return item;
}

FmPrediction *clouds_predict(Clouds *clouds, FmEffort effort)
{
    FmPrediction *predictions = g_new(FmPrediction, clouds->vectors.rows);
    fm_model_update(clouds->model, clouds->log, clouds->count);
    fm_model_predict(clouds->model, NULL, clouds->vectors.rows, effort, predictions);
    return predictions;
}

double clouds_accuracy(Clouds *clouds)
{
    g_autofree FmPrediction *predictions = clouds_predict(clouds, FM_EFFORT_FINAL);
    double right = 0;
    for (size_t i = 0; i < clouds->vectors.rows; i++)
        right += predictions[i].label == clouds_truth(clouds, i);
    return right / (double)clouds->vectors.rows;
}

void clouds_work(Clouds *clouds, size_t queries)
{
    for (size_t i = 0; i < queries; i++) {
        const uint32_t item = clouds_next(clouds);
        clouds_answer(clouds, item, clouds_truth(clouds, item));
    }
}

double *clouds_exact_q(const Clouds *clouds)
{
    const size_t n = clouds->graph->nodes;
    g_autofree double *a = fm_graph_dense_weights(clouds->graph);
    g_autofree double *scale = g_new0(double, n);
    for (size_t at = 0; at < n * n; at++)
        scale[at / n] += a[at];
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            a[i * n + j] =
                (i == j) - clouds->method.alpha * a[i * n + j] / sqrt(scale[i] * scale[j]);

    double *q = rig_identity(n);
    rig_solve(a, q, n, n);
    for (size_t i = 0; i < n; i++)
        scale[i] = q[i * n + i];
    for (size_t at = 0; at < n * n; at++)
        q[at] /= sqrt(scale[at / n] * scale[at % n]);
    return q;
}
