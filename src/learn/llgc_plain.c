/* An answer adds its column of Q to its class's column of F. Taking one back adds that class's
 * columns afresh, in order: subtracting would leave rounding errors above the small entries. */
#include "learn/llgc_plain.h"

#include "base/limits.h"

#include <cblas.h>

typedef struct {
    const FmModelState *state;
    size_t nodes;
    double *columns[FM_MAX_CLASSES]; /* of F; NULL until needed */
    bool stale[FM_MAX_CLASSES];      /* holds a label that was taken back */
    double *scratch;
} Plain;

static void *create(const FmModelState *state)
{
    Plain *plain = g_new0(Plain, 1);
    plain->state = state;
    plain->nodes = fm_graph_nodes(state->graph);
    plain->scratch = g_new(double, plain->nodes);
    return plain;
}

static void destroy(void *self)
{
    Plain *plain = self;
    for (size_t j = 0; j < FM_MAX_CLASSES; j++)
        g_free(plain->columns[j]);
    g_free(plain->scratch);
    g_free(plain);
}

static void add_column(Plain *plain, FmObservation label)
{
    const FmGraph *graph = plain->state->graph;
    g_auto(FmSparseRows) blend = fm_graph_blend(graph, &label.item, 1);
    for (size_t a = 0; a < blend.width; a++)
        cblas_daxpy((int)plain->nodes, blend.value[a],
                    fm_graph_column(graph, blend.index[a], plain->scratch), 1,
                    plain->columns[label.label], 1);
}

static void observe(void *self, FmObservation label)
{
    Plain *plain = self;
    if (plain->columns[label.label] && !plain->stale[label.label])
        add_column(plain, label);
}

static void retract(void *self, FmObservation label)
{
    ((Plain *)self)->stale[label.label] = true;
}

static void fit(void *self, G_GNUC_UNUSED FmEffort effort)
{
    Plain *plain = self;
    const FmModelState *state = plain->state;
    for (size_t j = 0; j < state->classes; j++) {
        if (plain->columns[j] && !plain->stale[j])
            continue;
        g_free(plain->columns[j]);
        plain->columns[j] = g_new0(double, plain->nodes);
        plain->stale[j] = false;
        for (size_t i = 0; i < state->label_count; i++)
            if ((size_t)state->labels[i].label == j)
                add_column(plain, state->labels[i]);
    }
}

static void score(const void *self, const FmSubjects *subjects, double *scores)
{
    const Plain *plain = self;
    const size_t classes = plain->state->classes, count = subjects->blend.rows;
    g_autofree double *column = g_new(double, count);
    for (size_t j = 0; j < classes; j++) {
        fm_sparse_rows_multiply(&subjects->blend, plain->columns[j], 1, column);
        cblas_dcopy((int)count, column, 1, scores + j, (int)classes);
    }
}

const FmLearnerType fm_llgc_plain = {
    .create = create,
    .destroy = destroy,
    .observe = observe,
    .retract = retract,
    .fit = fit,
    .score = score,
};
