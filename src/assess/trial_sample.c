#include "assess/trial_sample.h"

#include "base/random.h"

/* Each use of chance has its own stream, so that changing one rule leaves the rest of a draw. */
enum {
    STREAM_ITEMS = 0x51a0,
    STREAM_INITIAL,
    STREAM_ANSWERS,
};

/* The places of up to `wanted` items of each class, ascending, by selection sampling. */
static GArray *sample_classes(const int32_t *labels, size_t count, size_t classes, size_t wanted,
                              bool with_unknown, FmRandom random)
{
    g_autofree size_t *left = g_new0(size_t, classes);
    g_autofree size_t *taken = g_new0(size_t, classes);
    for (size_t i = 0; i < count; i++)
        if (labels[i] >= 0)
            left[labels[i]]++;

    GArray *places = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const int32_t label = labels[i];
        bool take = with_unknown;
        if (label >= 0) {
            take = fm_random_below(&random, left[label]--) < wanted - taken[label];
            taken[label] += take;
        }
        if (take)
            g_array_append_val(places, i);
    }
    return places;
}

static int32_t answer_for(int32_t truth, size_t classes, double wrong, FmRandom random)
{
    if (truth == FM_NO_CLASS)
        return FM_UNUSABLE;
    if (fm_random_unit(&random) >= wrong)
        return truth;
    return (int32_t)(((size_t)truth + 1 + fm_random_below(&random, classes - 1)) % classes);
}

static void draw_initial(FmTrialSample *draw, size_t each, FmRandom random)
{
    g_autoptr(GArray) places =
        sample_classes(draw->truth, draw->items, draw->classes, each, false, random);
    draw->initial_count = places->len;
    draw->initial = g_new(FmObservation, places->len);
    for (size_t i = 0; i < places->len; i++) {
        const uint32_t item = g_array_index(places, uint32_t, i);
        draw->initial[i] = (FmObservation){item, draw->truth[item]};
    }
}

FmTrialSample fm_trial_sample_new(const FmTruth *truth, const FmSampleRules *rules, uint64_t seed)
{
    FmTrialSample draw = {.classes = truth->names->len};
    g_autoptr(GArray) ids = sample_classes(
        truth->labels, truth->items, draw.classes, rules->per_class ? rules->per_class : SIZE_MAX,
        rules->keep_unknown, (FmRandom){fm_random_hash(seed, STREAM_ITEMS)});
    draw.ids = g_array_steal(ids, &draw.items);

    const uint64_t answer_seed = fm_random_hash(seed, STREAM_ANSWERS);
    draw.truth = g_new(int32_t, draw.items);
    draw.answers = g_new(int32_t, draw.items);
    for (size_t i = 0; i < draw.items; i++) {
        draw.truth[i] = truth->labels[draw.ids[i]];
        draw.answers[i] = answer_for(draw.truth[i], draw.classes, rules->wrong,
                                     (FmRandom){fm_random_hash(answer_seed, draw.ids[i])});
    }
    draw_initial(&draw, rules->initial, (FmRandom){fm_random_hash(seed, STREAM_INITIAL)});
    return draw;
}

void fm_trial_sample_clear(FmTrialSample *draw)
{
    g_free(draw->ids);
    g_free(draw->truth);
    g_free(draw->answers);
    g_free(draw->initial);
    *draw = (FmTrialSample){0};
}
