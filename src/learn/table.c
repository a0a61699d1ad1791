#include "learn/table.h"

#include "learn/llgc.h"
#include "learn/llgc_plain.h"
#include "learn/minrisk.h"

static const FmPair PAIRS[] = {
    {"llgc", "minrisk", &fm_llgc, &fm_minrisk, NULL},
};

const FmPair *fm_table_pairs(size_t *count)
{
    *count = G_N_ELEMENTS(PAIRS);
    return PAIRS;
}

const FmPair *fm_table_find(const char *learner, const char *selector)
{
    for (const FmPair *pair = PAIRS; pair < PAIRS + G_N_ELEMENTS(PAIRS); pair++)
        if ((!learner || g_str_equal(learner, pair->learner_name)) &&
            (!selector || g_str_equal(selector, pair->selector_name)))
            return pair;
    return NULL;
}
