/* Linear Neighborhood Propagation, eqs. (1) and (2) of the second paper: the weights that rebuild a
 * node from its neighbours also rebuild its scores, F = alpha W F + Y. */
#include "learn/baselines/lnp_weights.h"
#include "learn/field.h"
#include "learn/papers.h"

typedef struct {
    FmField f;
    const FmModelState *state;
    FmSparseRows w;
} Lnp;

static void *create(const FmModelState *state)
{
    Lnp *self = g_new(Lnp, 1);
    *self = (Lnp){.state = state, .w = fm_lnp_weights(fm_graph_centres(state->graph))};
    return self;
}

static void destroy(void *data)
{
    Lnp *self = data;
    fm_field_clear(&self->f);
    fm_sparse_rows_clear(&self->w);
    g_free(self);
}

static void fit(void *data, G_GNUC_UNUSED FmEffort effort)
{
    Lnp *self = data;
    g_auto(FmField) y = {0};
    fm_field_count_labels(&y, self->state);
    fm_field_reset(&self->f, self->state);
    fm_lnp_propagate(&self->w, self->state->method.alpha, y.values, y.classes, self->f.values);
}

const FmLearnerType fm_lnp = {
    .create = create,
    .destroy = destroy,
    .fit = fit,
    .score = fm_field_score,
};
