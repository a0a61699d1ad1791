/* Random sampling (RS). The seed shuffles the pool once, so every learner is asked about the same
 * items, and an undo brings the same question back. */
#include "base/random.h"
#include "learn/baselines/baselines.h"

/* Keeps the order apart from the seed's other uses, such as an audit's sample. */
#define ORDER_STREAM UINT64_C(0x5253)

uint32_t fm_random_order_next(const FmModelState *state)
{
    const uint64_t seed = fm_random_hash(state->method.seed, ORDER_STREAM);
    uint64_t least = UINT64_MAX;
    uint32_t first = 0;
    for (uint32_t item = 0; item < state->vectors->rows; item++) {
        const uint64_t rank = fm_random_hash(seed, item);
        if (rank <= least && state->answers[item] == FM_NO_CLASS) {
            least = rank;
            first = item;
        }
    }
    return first;
}

static uint32_t choose(G_GNUC_UNUSED void *self, const FmModelState *state,
                       G_GNUC_UNUSED const FmLearner *learner)
{
    return fm_random_order_next(state);
}

const FmSelectorType fm_random_order = {.choose = choose, .blind = true};
