/* The smallest gap between an item's two largest scores, as the learner gives them. On LLGC this is
 * the first paper's MU, eq. (12), and on the SVM it is MCLU. */
#include "base/parallel.h"
#include "base/random.h"
#include "learn/baselines/baselines.h"

#include <math.h>

enum {
    MAX_CANDIDATES = 20000, /* of a larger pool, each query looks at a fresh sample */
    BLOCK = 512,
};

typedef struct {
    const FmModelState *state;
    const FmLearner *learner;
    const uint32_t *items;
    double *margins;
} Job;

static double margin_of(const FmModelState *state, const double *scores)
{
    double first = -INFINITY, second = -INFINITY;
    for (size_t j = 0; j < state->classes; j++) {
        if (state->class_counts[j]) {
            second = MAX(second, MIN(first, scores[j]));
            first = MAX(first, scores[j]);
        }
    }
    return first - second;
}

static void measure(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Job *job = data;
    const size_t count = end - begin, classes = job->state->classes;
    g_auto(FmSamples) samples = fm_samples_of_items(job->state, job->items + begin, count);
    g_autofree double *scores = g_malloc_n(classes * count, sizeof *scores);
    job->learner->type->score(job->learner->self, &samples, scores);
    for (size_t i = 0; i < count; i++)
        job->margins[begin + i] = margin_of(job->state, scores + i * classes);
}

/* Items that may be asked, ascending. */
static uint32_t *draw_candidates(const FmModelState *state, size_t *count)
{
    const size_t open = state->vectors->rows - state->observation_count;
    FmRandom random = {fm_random_hash(state->method.seed, state->observation_count)};
    uint32_t *picks = fm_random_sample(&random, open, MAX_CANDIDATES);
    *count = MIN(open, MAX_CANDIDATES);
    for (uint32_t item = 0, place = 0, taken = 0; taken < *count; item++)
        if (state->answers[item] == FM_NO_CLASS && place++ == picks[taken])
            picks[taken++] = item;
    return picks;
}

static uint32_t choose(G_GNUC_UNUSED void *self, const FmModelState *state,
                       const FmLearner *learner)
{
    if (state->classes_seen < 2)
        return fm_random_order_next(state);

    size_t count, best = 0;
    g_autofree uint32_t *items = draw_candidates(state, &count);
    g_autofree double *margins = g_new(double, count);
    fm_parallel_for(count, BLOCK, measure, &(Job){state, learner, items, margins});
    for (size_t i = 1; i < count; i++)
        if (margins[i] < margins[best])
            best = i;
    return items[best];
}

const FmSelectorType fm_margin = {.choose = choose};
