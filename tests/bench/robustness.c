/* What two mishaps cost the default method, on the vectors of a session, which it does not change.
 *
 *     robustness SESSION SEED < TRUTH
 *
 * TRUTH has each item's class number, one a line. Prints percentages:
 *
 *     before_flood   the accuracy after 100 answers
 *     flood_mean     and with 200 more labels of one class: the mean over the classes,
 *     flood_worst    and the worst. All three are on the items that no flood labels.
 *     doubt          with every tenth of 300 answers wrong, the share of those that is among the
 *                    most doubtful fifth */
#include "base/limits.h"
#include "base/parallel.h"
#include "base/random.h"
#include "linalg/neighbours.h"
#include "session/session.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BEFORE_FLOOD = 100,
    FLOOD = 200,
    ANSWERS = BEFORE_FLOOD + FLOOD,
    WRONG_ONE_IN = 10,
    DOUBTFUL = ANSWERS / 5,
    LONGEST_LINE = 32,
};

typedef struct {
    FmModel *model;
    size_t items, classes;
    int32_t *truth;
    FmRandom random;
    FmObservation log[ANSWERS];
} Drill;

/* Every `wrong_one_in`th answer, unless that is 0, is any other class. */
static void answer_queries(Drill *drill, size_t count, size_t wrong_one_in)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t item;
        fm_model_update(drill->model, drill->log, i);
        fm_model_choose(drill->model, NULL, 0, &item, 1);
        size_t label = (size_t)drill->truth[item];
        if (wrong_one_in && (i + 1) % wrong_one_in == 0)
            label += 1 + fm_random_below(&drill->random, drill->classes - 1);
        drill->log[i] = (FmObservation){item, (int32_t)(label % drill->classes)};
    }
}

static double accuracy(Drill *drill, size_t answers, const bool *labeled)
{
    g_autofree FmPrediction *predictions = g_new(FmPrediction, drill->items);
    fm_model_update(drill->model, drill->log, answers);
    fm_model_predict(drill->model, NULL, drill->items, FM_EFFORT_FINAL, predictions);
    double right = 0, open = 0;
    for (size_t i = 0; i < drill->items; i++) {
        open += !labeled[i];
        right += !labeled[i] && predictions[i].label == drill->truth[i];
    }
    return 100 * right / open;
}

/* FLOOD items of each class, or as many as can be found, class by class. */
static FmObservation *draw_floods(Drill *drill, bool *labeled, size_t *sizes)
{
    FmObservation *floods = g_new(FmObservation, drill->classes * FLOOD);
    for (size_t tries = 0; tries < drill->items; tries++) {
        const uint32_t item = (uint32_t)fm_random_below(&drill->random, drill->items);
        const size_t j = (size_t)drill->truth[item];
        if (!labeled[item] && sizes[j] < FLOOD) {
            floods[j * FLOOD + sizes[j]++] = (FmObservation){item, drill->truth[item]};
            labeled[item] = true;
        }
    }
    return floods;
}

static void measure_flood(Drill *drill)
{
    g_autofree bool *labeled = g_new0(bool, drill->items);
    g_autofree size_t *sizes = g_new0(size_t, drill->classes);
    answer_queries(drill, BEFORE_FLOOD, 0);
    for (size_t i = 0; i < BEFORE_FLOOD; i++)
        labeled[drill->log[i].item] = true;
    g_autofree FmObservation *floods = draw_floods(drill, labeled, sizes);
    printf("before_flood %.2f\n", accuracy(drill, BEFORE_FLOOD, labeled));

    double sum = 0, worst = 100;
    for (size_t j = 0; j < drill->classes; j++) {
        memcpy(drill->log + BEFORE_FLOOD, floods + j * FLOOD, sizes[j] * sizeof *floods);
        const double after = accuracy(drill, BEFORE_FLOOD + sizes[j], labeled);
        sum += after;
        worst = MIN(worst, after);
    }
    printf("flood_mean %.2f\nflood_worst %.2f\n", sum / (double)drill->classes, worst);
}

static void measure_doubt(Drill *drill)
{
    float margins[ANSWERS], least[DOUBTFUL];
    uint32_t doubtful[DOUBTFUL];
    answer_queries(drill, ANSWERS, WRONG_ONE_IN);
    fm_model_update(drill->model, drill->log, ANSWERS);
    fm_model_support(drill->model, margins);
    fm_neighbours_smallest(margins, ANSWERS, DOUBTFUL, doubtful, least);
    double found = 0;
    for (size_t i = 0; i < DOUBTFUL; i++)
        found += drill->log[doubtful[i]].label != drill->truth[drill->log[doubtful[i]].item];
    printf("doubt %.2f\n", 100 * found * WRONG_ONE_IN / ANSWERS);
}

static bool read_truth(Drill *drill)
{
    char line[LONGEST_LINE];
    for (size_t i = 0; i < drill->items; i++) {
        const size_t label = fgets(line, sizeof line, stdin) ? strtoul(line, NULL, 0) : SIZE_MAX;
        if (label >= FM_MAX_CLASSES)
            return false;
        drill->truth[i] = (int32_t)label;
        drill->classes = MAX(drill->classes, label + 1);
    }
    return drill->classes > 1 && drill->items > ANSWERS;
}

static int usage(const char *problem)
{
    fprintf(stderr, "%s\nusage: mishaps SESSION SEED < TRUTH\n", problem);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    fm_parallel_init();
    if (argc != 3)
        return usage("name a session and a seed");
    g_autoptr(GError) error = NULL;
    g_autoptr(FmSession) session = fm_session_open(argv[1], NULL, FM_OPEN_MODEL, &error);
    if (!session)
        return usage(error->message);

    const FmMatrix *vectors = fm_session_vectors(session);
    FmMethod method = *fm_session_method(session);
    method.seed = strtoul(argv[2], NULL, 0);
    g_autoptr(FmGraph) graph = fm_method_build_graph(&method, vectors, NULL, &error);
    g_autoptr(FmModel) model = graph ? fm_model_new(&method, graph, vectors, &error) : NULL;
    if (!model)
        return usage(error->message);

    g_autofree int32_t *truth = g_new(int32_t, vectors->rows);
    Drill drill = {.model = model, .items = vectors->rows, .truth = truth, .random = {method.seed}};
    if (!read_truth(&drill))
        return usage("give a class for each item, of more than 300 in two classes or more");
    measure_flood(&drill);
    measure_doubt(&drill);
    return EXIT_SUCCESS;
}
