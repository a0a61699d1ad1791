/* MinRisk asks about the item whose label is expected to remove the most risk, counted in items:
 *
 *     value = (gain + c N doubt) damping
 *
 * gain is what the item's column of Q would change, and is derived in gain.c. It finds the
 * classes, the large regions and their borders, and fades slowly as F fills.
 *
 * The risk that is left lies in single items, which the ridge can tell apart and the nodes cannot.
 * doubt = 1 - (P_first - P_second) is the item's own. What the ridge learns from a doubtful item
 * carries over to many more, so it counts for a share c of the pool's N items. There is no switch
 * from one regime to the other: the second term takes over as the first fades.
 *
 * damping = h / (h + K) keeps away from the near twins of items that were skipped or unusable, with
 * K the sum of their columns of Q. A pending item will bring a class to a part of the graph that
 * has none, so it keeps the rest of a batch off all that it reaches: for those h is eps.
 *
 * The candidates are each node's most typical open item, and the survey's hard items. */
#include "learn/minrisk.h"

#include "graph/graph_private.h"
#include "learn/column.h"
#include "learn/gain.h"
#include "learn/llgc.h"

/* c. Over the first hundred labels, learning curves are much the same from 0 to three times it. */
static const float DOUBT_SHARE = 0.0003F;

/* h. A near twin has about a half in K. With much less, one mixed patch hides the whole class that
 * it is next to. */
static const float PERSISTENCE = 0.15F;

typedef struct {
    const FmModelState *state;
    FmColumn *passed, *pending;       /* K */
    FmOdds *odds;                     /* by node */
    float *damping, *weights, *gains; /* by node */
} MinRisk;

typedef struct {
    uint32_t item;
    float value;
} Choice;

static void *create(const FmModelState *state)
{
    const size_t nodes = state->graph->nodes;
    MinRisk *minrisk = g_new(MinRisk, 1);
    *minrisk = (MinRisk){
        .state = state,
        .passed = fm_column_new(state->graph),
        .pending = fm_column_new(state->graph),
        .odds = g_new(FmOdds, nodes),
        .damping = g_new(float, nodes),
        .weights = g_new(float, nodes),
        .gains = g_new(float, nodes),
    };
    return minrisk;
}

static void destroy(void *self)
{
    MinRisk *minrisk = self;
    fm_column_free(minrisk->passed);
    fm_column_free(minrisk->pending);
    g_free(minrisk->odds);
    g_free(minrisk->damping);
    g_free(minrisk->weights);
    g_free(minrisk->gains);
    g_free(minrisk);
}

static FmColumn *column_of(const MinRisk *minrisk, FmObservation observation)
{
    return observation.label == FM_PENDING ? minrisk->pending : minrisk->passed;
}

static void observe(void *self, FmObservation observation)
{
    if (observation.label < 0)
        fm_column_add(column_of(self, observation), observation.item);
}

static void retract(void *self, FmObservation observation)
{
    if (observation.label < 0)
        fm_column_remove(column_of(self, observation), observation.item);
}

static void weigh_nodes(MinRisk *minrisk)
{
    const FmModelState *state = minrisk->state;
    const float eps = state->graph->spread.mean;
    const float *passed = fm_column_values(minrisk->passed);
    const float *pending = fm_column_values(minrisk->pending);
    for (size_t i = 0; i < state->graph->nodes; i++) {
        const float damping = PERSISTENCE / (PERSISTENCE + passed[i]) * eps / (eps + pending[i]);
        minrisk->damping[i] = fm_model_state_has_only_copies(state, i) ? 0 : damping;
        minrisk->weights[i] = (float)state->open_counts[i] * minrisk->damping[i];
    }
}

/* `fresh` is the part of F from labels that the survey lacks. Around them it is still in doubt, but
 * that doubt has been asked about. */
static float value_of(const MinRisk *minrisk, size_t node, const FmOdds *odds, float fresh)
{
    const float doubt = (1 - (odds->chance[0] - odds->chance[1])) / (1 + fresh);
    const float items = (float)minrisk->state->graph->items;
    return (minrisk->gains[node] + DOUBT_SHARE * items * doubt) * minrisk->damping[node];
}

static bool can_win(const Choice *best, float value)
{
    return best->item == UINT32_MAX || value >= best->value;
}

static void consider(Choice *best, uint32_t item, float value)
{
    if (can_win(best, value) && (value > best->value || item < best->item))
        *best = (Choice){item, value};
}

static void consider_hard_items(const MinRisk *minrisk, const FmLlgc *llgc, Choice *best)
{
    const FmModelState *state = minrisk->state;
    const FmSurvey *survey = fm_llgc_survey(llgc);
    const size_t count = survey->hard_blend.rows;
    if (count == 0)
        return;
    g_auto(FmBelief) belief = fm_llgc_believe(llgc, &survey->hard_blend, &survey->at_hard_items);
    g_autofree FmOdds *odds = g_new(FmOdds, count);
    fm_odds_find(&belief, odds);
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = survey->hard_items[i];
        const size_t node = survey->hard_blend.index[i * survey->hard_blend.width];
        if (state->answers[item] == FM_NO_CLASS)
            consider(best, item, value_of(minrisk, node, &odds[i], belief.fresh[i]));
    }
}

static uint32_t choose(void *self, const FmModelState *state, const FmLearner *learner)
{
    MinRisk *minrisk = self;
    const FmLlgc *llgc = learner->self;
    const size_t nodes = state->graph->nodes;
    g_auto(FmBelief) belief = state->label_count > 0
                                  ? fm_llgc_believe(llgc, NULL, &fm_llgc_survey(llgc)->at_nodes)
                                  : fm_belief_new(0, nodes);
    weigh_nodes(minrisk);
    fm_odds_find(&belief, minrisk->odds);
    fm_gain_compute(&state->graph->spread, &belief, minrisk->odds, minrisk->weights,
                    minrisk->gains);

    Choice best = {UINT32_MAX, 0};
    for (size_t node = 0; node < nodes; node++) {
        const float value = value_of(minrisk, node, &minrisk->odds[node], belief.fresh[node]);
        if (state->open_counts[node] > 0 && can_win(&best, value))
            consider(&best, fm_model_state_delegate(state, node), value);
    }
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
