/* CD-LNP: LNP on neighbours that are chosen by a dissimilarity which knows the classes.
 *
 * This is a reconstruction. Only the paper's opening was available, which describes the
 * dissimilarity in the words of supervised Isomap, so that is the formula used here:
 *
 *     sqrt(1 - exp(-d^2 / beta))      within a class
 *     sqrt(exp(d^2 / beta)) - a       across classes
 *
 * with a = 0.5 and beta the mean of d^2. A node without a label counts as the class that plain LNP
 * gives it, and one that LNP does not reach as being of every class. */
#include "base/parallel.h"
#include "learn/baselines/baselines.h"
#include "learn/baselines/lnp_weights.h"
#include "learn/baselines/node_scores.h"
#include "linalg/distance.h"

#include <float.h>
#include <math.h>

#define ACROSS_OFFSET 0.5

enum {
    ROW_BLOCK = 256
};

typedef struct {
    FmNodeScores f;
    const FmModelState *state;
    FmMatrix squared; /* d^2 between nodes */
    double beta;
    FmSparseRows plain, guided; /* W by distance, and by dissimilarity */
    int32_t *classes;           /* for each node */
} CdLnp;

/* The nearest nodes so far, nearest first. */
typedef struct {
    size_t count;
    uint32_t node[FM_LNP_NEIGHBOURS + 1];
    double key[FM_LNP_NEIGHBOURS + 1];
} Shortlist;

static void *create(const FmModelState *state)
{
    const FmMatrix *centres = fm_graph_centres(state->graph);
    const size_t n = centres->rows;
    CdLnp *self = g_new(CdLnp, 1);
    *self = (CdLnp){
        .state = state,
        .squared = fm_matrix_new(n, n),
        .plain = fm_lnp_weights(centres),
        .classes = g_new(int32_t, n),
    };
    self->guided = fm_sparse_rows_new(n, self->plain.width);
    g_auto(FmTargets) targets = fm_targets_new(centres);
    fm_targets_distances(&targets, centres->data, n, self->squared.data);
    double sum = DBL_MIN;
    for (size_t i = 0; i < n * n; i++)
        sum += self->squared.data[i];
    self->beta = sum / (double)MAX(n * (n - 1), 1);
    return self;
}

static void destroy(void *data)
{
    CdLnp *self = data;
    fm_node_scores_clear(&self->f);
    fm_matrix_clear(&self->squared);
    fm_sparse_rows_clear(&self->plain);
    fm_sparse_rows_clear(&self->guided);
    g_free(self->classes);
    g_free(self);
}

static void offer(Shortlist *list, uint32_t node, double key)
{
    size_t place = list->count;
    for (; place && key < list->key[place - 1]; place--) {
        list->node[place] = list->node[place - 1];
        list->key[place] = list->key[place - 1];
    }
    list->node[place] = node;
    list->key[place] = key;
    list->count = MIN(list->count + 1, FM_LNP_NEIGHBOURS);
}

static double dissimilarity(const CdLnp *self, double squared, bool same_class)
{
    const double x = squared / self->beta;
    return same_class ? sqrt(-expm1(-MAX(x, 0))) : exp(x / 2) - ACROSS_OFFSET;
}

/* Both formulas rise with d, so only the nearest within the class and outside it can win. */
static Shortlist least_dissimilar(const CdLnp *self, size_t i)
{
    const float *squared = fm_matrix_row(&self->squared, i);
    const int32_t own = self->classes[i];
    Shortlist nearest[2] = {0}, best = {0};
    for (uint32_t node = 0; node < self->squared.columns; node++) {
        const int32_t other = self->classes[node];
        if (node != i)
            offer(&nearest[own == other || own < 0 || other < 0], node, squared[node]);
    }
    for (size_t same = 0; same < 2; same++)
        for (size_t a = 0; a < nearest[same].count; a++)
            offer(&best, nearest[same].node[a], dissimilarity(self, nearest[same].key[a], same));
    return best;
}

static void guide_rows(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    CdLnp *self = data;
    const size_t k = self->guided.width;
    for (size_t i = begin; i < end; i++) {
        const Shortlist best = least_dissimilar(self, i);
        memcpy(self->guided.index + i * k, best.node, k * sizeof(uint32_t));
        if (memcmp(self->plain.index + i * k, best.node, k * sizeof(uint32_t)) != 0)
            fm_lnp_row(fm_graph_centres(self->state->graph), &self->guided, i);
        else
            memcpy(self->guided.value + i * k, self->plain.value + i * k, k * sizeof(float));
    }
}

static void fit(void *data, G_GNUC_UNUSED FmEffort effort)
{
    CdLnp *self = data;
    const double alpha = self->state->method.alpha;
    g_auto(FmNodeScores) y = {0};
    fm_node_scores_count_labels(&y, self->state);
    fm_node_scores_reset(&self->f, self->state);
    fm_lnp_propagate(&self->plain, alpha, y.values, y.classes, self->f.values);
    if (!self->guided.width)
        return;

    for (size_t i = 0; i < y.nodes; i++)
        self->classes[i] = fm_node_scores_class(fm_node_scores_sum(&y, i) > 0 ? &y : &self->f, i);
    fm_parallel_for(y.nodes, ROW_BLOCK, guide_rows, self);
    fm_lnp_propagate(&self->guided, alpha, y.values, y.classes, self->f.values);
}

const FmLearnerType fm_cd_lnp = {
    .create = create,
    .destroy = destroy,
    .fit = fit,
    .score = fm_node_scores_blend,
};
