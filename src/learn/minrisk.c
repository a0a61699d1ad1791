#include "learn/minrisk.h"

#include "base/parallel.h"
#include "graph/layout.h"
#include "learn/column.h"
#include "learn/gain.h"
#include "learn/llgc.h"

#include <math.h>

static const float DOUBT_SHARE = 0.003F;
/* With K the sum of the columns of Q of the items passed over, damping = h / (h + K). h is the
 * row's sum of F, but at most this: many labels nearby must not bring a skipped item's twin back.
 */
static const float MOST_PERSISTENCE = 0.05F;
/* The ridge is still in doubt around an item that was labeled after its survey. */
static const float FRESH_DAMPING = 1.0F;
static const float HARD_GAIN = 1.0F;
static const float DOUBT_POWER = 0.0F;

typedef struct {
    const FmState *state;
    FmColumn *passed; /* K */
    bool *settled;    /* by node: its next item is equal to one that has an answer */
    FmOdds *odds;
    float *weights, *gains, *damping;
} MinRisk;

typedef struct {
    uint32_t item;
    float value;
} Choice;

static void *create(const FmState *state)
{
    const size_t nodes = state->graph->nodes;
    MinRisk *minrisk = g_new(MinRisk, 1);
    *minrisk = (MinRisk){
        .state = state,
        .passed = fm_column_new(state->graph),
        .settled = g_new0(bool, nodes),
        .odds = g_new(FmOdds, nodes),
        .weights = g_new(float, nodes),
        .gains = g_new(float, nodes),
        .damping = g_new(float, nodes),
    };
    return minrisk;
}

static void destroy(void *self)
{
    MinRisk *minrisk = self;
    fm_column_free(minrisk->passed);
    g_free(minrisk->settled);
    g_free(minrisk->odds);
    g_free(minrisk->weights);
    g_free(minrisk->gains);
    g_free(minrisk->damping);
    g_free(minrisk);
}

/* A node's items are sorted by distance, so equal ones are side by side. */
static void check_settled(MinRisk *minrisk, uint32_t item)
{
    const FmState *state = minrisk->state;
    const size_t node = fm_graph_node_of(state->graph, item), next = state->next_member[node];
    size_t count;
    const uint32_t *members = fm_graph_members(state->graph, node, &count);
    minrisk->settled[node] = next > 0 && next < count &&
                             memcmp(fm_matrix_row(state->vectors, members[next - 1]),
                                    fm_matrix_row(state->vectors, members[next]),
                                    state->vectors->columns * sizeof(float)) == 0;
}

static void observe(void *self, FmObservation observation)
{
    MinRisk *minrisk = self;
    if (observation.label < 0)
        fm_column_add(minrisk->passed, observation.item);
    check_settled(minrisk, observation.item);
}

static void retract(void *self, FmObservation observation)
{
    MinRisk *minrisk = self;
    if (observation.label < 0)
        fm_column_remove(minrisk->passed, observation.item);
    check_settled(minrisk, observation.item);
}

static inline void rank_answer(FmOdds *odds, size_t slot, float chance)
{
    size_t at = FM_LIKELY_ANSWERS - 1;
    for (; at > 0 && chance > odds->chance[at - 1]; at--) {
        odds->chance[at] = odds->chance[at - 1];
        odds->slot[at] = odds->slot[at - 1];
    }
    odds->chance[at] = chance;
    odds->slot[at] = (uint16_t)slot;
}

static void find_odds(const FmBelief *belief, float eps, FmOdds *odds)
{
    const size_t count = belief->values.columns;
    for (size_t i = 0; i < count; i++)
        odds[i] = (FmOdds){.unseen = eps / (belief->total[i] + eps)};
    for (size_t j = 0; j < belief->values.rows; j++) {
        const float *chances = fm_matrix_row(&belief->values, j);
        for (size_t i = 0; i < count; i++)
            if (chances[i] > odds[i].chance[FM_LIKELY_ANSWERS - 1])
                rank_answer(&odds[i], j, chances[i]);
    }
}

static void find_gains(MinRisk *minrisk, const FmLlgc *llgc, const FmBelief *belief)
{
    const FmState *state = minrisk->state;
    const FmSpread *q = &state->graph->spread;
    const float *passed = fm_column_values(minrisk->passed);
    for (size_t i = 0; i < q->nodes; i++) {
        const float persistence = MIN(belief->total[i] + q->mean, MOST_PERSISTENCE);
        minrisk->damping[i] = minrisk->settled[i] ? 0 : persistence / (persistence + passed[i]);
        minrisk->weights[i] = (float)state->open_counts[i] * minrisk->damping[i];
    }

    const float *columns[FM_MAX_CLASSES];
    float scales[FM_MAX_CLASSES];
    const FmField field = {belief->values.rows, columns, scales};
    for (size_t j = 0; j < field.classes; j++) {
        columns[j] = fm_llgc_column(llgc, j);
        scales[j] = 1 / fm_llgc_balance(llgc)->surplus[j];
    }
    find_odds(belief, q->mean, minrisk->odds);
    fm_gain_compute(q, &field, minrisk->odds, minrisk->weights, minrisk->gains);
}

static float value_of(const MinRisk *minrisk, size_t node, const FmOdds *odds, float fresh, float g)
{
    const float doubt = (1 - (odds->chance[0] - odds->chance[1])) / (1 + FRESH_DAMPING * fresh);
    const float items = (float)minrisk->state->graph->items;
    return (g * minrisk->gains[node] * (1 - DOUBT_POWER + DOUBT_POWER * doubt) +
            DOUBT_SHARE * items * doubt) *
           minrisk->damping[node];
}

static void consider(Choice *best, uint32_t item, float value)
{
    if (best->item == UINT32_MAX || value > best->value ||
        (value == best->value && item < best->item))
        *best = (Choice){item, value};
}

static void consider_hard_items(const MinRisk *minrisk, const FmLlgc *llgc, Choice *best)
{
    const FmState *state = minrisk->state;
    const FmSurvey *survey = fm_llgc_survey(llgc);
    const size_t count = survey->hard_blend.rows;
    if (count == 0)
        return;
    g_auto(FmBelief) belief = fm_llgc_believe(llgc, &survey->hard_blend, &survey->at_hard_items);
    g_autofree FmOdds *odds = g_new(FmOdds, count);
    find_odds(&belief, state->graph->spread.mean, odds);
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = survey->hard_items[i];
        if (state->answers[item] == FM_NO_CLASS)
            consider(best, item,
                     value_of(minrisk, fm_graph_node_of(state->graph, item), &odds[i],
                              belief.fresh[i], HARD_GAIN));
    }
}

static uint32_t choose(void *self, const FmState *state, const FmLearner *learner)
{
    MinRisk *minrisk = self;
    const FmLlgc *llgc = learner->self;
    const size_t nodes = state->graph->nodes;
    g_auto(FmBelief) belief = state->label_count > 0
                                  ? fm_llgc_believe(llgc, NULL, &fm_llgc_survey(llgc)->at_nodes)
                                  : fm_belief_new(0, nodes);
    find_gains(minrisk, llgc, &belief);

    Choice best = {UINT32_MAX, 0};
    for (size_t node = 0; node < nodes; node++)
        if (state->open_counts[node] > 0)
            consider(&best, fm_state_delegate(state, node),
                     value_of(minrisk, node, &minrisk->odds[node], belief.fresh[node], 1));
    if (state->label_count > 0)
        consider_hard_items(minrisk, llgc, &best);
    return best.item;
}

const FmSelectorType fm_minrisk = {
    .create = create,
    .destroy = destroy,
    .observe = observe,
    .retract = retract,
    .choose = choose,
};
