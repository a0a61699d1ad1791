/* Times the model of a session, which it does not change.
 *
 *     model_speed SESSION [CLASSES [LABELS]]
 *
 * The classes are made up: an item's is the nearest of CLASSES items drawn at random. The model is
 * brought to LABELS answers, and then answers more of its own queries, with a pause after each that
 * is a tenth of the quickest annotator's. Prints one figure per line, in milliseconds. */
#include "base/limits.h"
#include "base/parallel.h"
#include "base/random.h"
#include "linalg/neighbours.h"
#include "session/session.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_CLASSES = 10,
    USUAL_LABELS = 100,
    STEPS = 400,
    PAUSE_US = 10000,
};

typedef struct {
    const FmMatrix *vectors;
    FmMatrix prototypes; /* one a class */
    FmObservation *answers;
    size_t count;
} Annotator;

static double lap(gint64 *start)
{
    const gint64 before = *start;
    *start = g_get_monotonic_time();
    return (double)(*start - before) / G_TIME_SPAN_MILLISECOND;
}

static void answer(Annotator *annotator, const uint32_t *items, size_t count)
{
    g_auto(FmMatrix) vectors = fm_matrix_gather(annotator->vectors, items, count);
    g_auto(FmSparseRows) nearest = fm_neighbours_find(&vectors, &annotator->prototypes, 1);
    for (size_t i = 0; i < count; i++)
        annotator->answers[annotator->count++] =
            (FmObservation){items[i], (int32_t)nearest.index[i]};
}

static uint32_t step(FmModel *model, const Annotator *annotator)
{
    uint32_t item = 0;
    fm_model_update(model, annotator->answers, annotator->count);
    fm_model_choose(model, NULL, 0, &item, 1);
    return item;
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void time_steps(FmModel *model, Annotator *annotator, uint32_t item)
{
    double times[STEPS];
    for (size_t i = 0; i < STEPS; i++) {
        g_usleep(PAUSE_US);
        answer(annotator, &item, 1);
        gint64 start = g_get_monotonic_time();
        item = step(model, annotator);
        times[i] = lap(&start);
    }
    qsort(times, STEPS, sizeof *times, compare_times);
    printf("step_median %.3f\nstep_p95 %.3f\nstep_worst %.3f\n", times[STEPS / 2],
           times[STEPS - STEPS / 20], times[STEPS - 1]);
}

static void time_model(FmModel *model, Annotator *annotator)
{
    const size_t items = annotator->vectors->rows;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, items);
    g_autofree float *margins = g_new(float, annotator->count);

    gint64 start = g_get_monotonic_time();
    const uint32_t first = step(model, annotator);
    printf("replay %.1f\n", lap(&start));
    fm_model_predict(model, NULL, items, FM_EFFORT_FINAL, predictions);
    printf("predict_all %.1f\n", lap(&start));
    fm_model_support(model, margins);
    printf("doubt %.1f\n", lap(&start));
    time_steps(model, annotator, first);
}

static int usage(const char *problem)
{
    fprintf(stderr, "%s\nusage: step SESSION [CLASSES [LABELS]]\n", problem);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    fm_parallel_init();
    if (argc < 2)
        return usage("name a session");
    const size_t classes = argc > 2 ? strtoul(argv[2], NULL, 0) : USUAL_CLASSES;
    const size_t labels = argc > 3 ? strtoul(argv[3], NULL, 0) : USUAL_LABELS;

    g_autoptr(GError) error = NULL;
    gint64 start = g_get_monotonic_time();
    g_autoptr(FmSession) session = fm_session_open(argv[1], NULL, FM_OPEN_MODEL, &error);
    if (!session)
        return usage(error->message);
    printf("open %.1f\n", lap(&start));

    const FmMatrix *vectors = fm_session_vectors(session);
    if (classes < 1 || classes > MIN(vectors->rows, FM_MAX_CLASSES) || labels >= vectors->rows ||
        labels + STEPS >= vectors->rows)
        return usage("the pool is too small for so many classes or labels");

    FmRandom random = {1};
    g_autofree uint32_t *prototypes = fm_random_sample(&random, vectors->rows, classes);
    g_autofree uint32_t *labeled = fm_random_sample(&random, vectors->rows, labels);
    g_autofree FmObservation *answers = g_new(FmObservation, labels + STEPS);
    Annotator annotator = {vectors, fm_matrix_gather(vectors, prototypes, classes), answers, 0};
    answer(&annotator, labeled, labels);
    time_model(fm_session_model(session), &annotator);
    fm_matrix_clear(&annotator.prototypes);
    return EXIT_SUCCESS;
}
