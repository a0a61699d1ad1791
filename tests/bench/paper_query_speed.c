/* Times one minrisk-paper query on 2,000 items in 4 classes beside one pass over Q: the sum of its
 * entries. Both use every core that the process may use. */
#include "base/parallel.h"
#include "learn/model.h"
#include "rig.h"

#include <stdio.h>

enum {
    ITEMS = 2000,
    DIMENSIONS = 64,
    CLASSES = 4,
    QUERIES = 201,
    COLUMN_BLOCK = 64,
};

typedef struct {
    const FmGraph *graph;
    double sums[ITEMS];
} Pass;

FM_VECTORIZED static void sum_columns(void *data, size_t begin, size_t end,
                                      G_GNUC_UNUSED size_t worker)
{
    Pass *pass = data;
    for (size_t k = begin; k < end; k++) {
        const double *q = fm_graph_column(pass->graph, k, NULL);
        double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(32)
        for (size_t i = 0; i < ITEMS; i++)
            sum += q[i];
        pass->sums[k] = sum;
    }
}

static int compare_times(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static double median_ms(int64_t *microseconds)
{
    qsort(microseconds, QUERIES, sizeof *microseconds, compare_times);
    const int64_t median = microseconds[QUERIES / 2];
    return (double)median / G_TIME_SPAN_MILLISECOND;
}

int main(void)
{
    fm_parallel_init();
    g_auto(FmMatrix) vectors = rig_vectors((RigShape){ITEMS, DIMENSIONS, CLASSES, 0, 0});
    FmMethod method = {.paper = true};
    fm_method_resolve(&method, NULL);
    g_autoptr(FmGraph) graph = fm_method_build_graph(&method, &vectors, NULL, NULL);
    g_autoptr(FmModel) model = fm_model_new(&method, graph, &vectors, NULL);

    FmObservation labels[CLASSES + QUERIES];
    for (uint32_t item = 0; item < CLASSES; item++)
        labels[item] = (FmObservation){item, (int32_t)item};
    Pass pass = {.graph = graph};
    int64_t query_times[QUERIES], pass_times[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        const int64_t start = g_get_monotonic_time();
        uint32_t item;
        fm_model_update(model, labels, CLASSES + i);
        fm_model_choose(model, NULL, 0, &item, 1);
        const int64_t middle = g_get_monotonic_time();
        fm_parallel_for(ITEMS, COLUMN_BLOCK, sum_columns, &pass);
        pass_times[i] = g_get_monotonic_time() - middle;
        query_times[i] = middle - start;
        labels[CLASSES + i] = (FmObservation){item, (int32_t)(item % CLASSES)};
    }
    const double query = median_ms(query_times), once = median_ms(pass_times);
    printf("minrisk-paper, 2,000 items, 4 classes: a query %.2f ms, a pass over Q %.2f ms, "
           "ratio %.2f\n",
           query, once, query / once);
    return 0;
}
