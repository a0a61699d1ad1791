/* The random part of one trial, the same for every method: the pool, and the answers to it. */
#include "assess/trial.h"

#include "base/random.h"

/* Each random choice has its own stream, so that changing one rule leaves the rest of a sample. */
enum {
    STREAM_ITEMS = 0x51a0,
    STREAM_INITIAL,
    STREAM_ANSWERS,
    STREAM_HELD_OUT,
};

enum {
    HELD_OUT = FM_NO_CLASS - 1 /* in place of an item's class */
};

size_t fm_trial_held_count(const FmSampleRules *rules, size_t size)
{
    return MIN((size_t)(rules->hold_out * (double)size + 0.5), MAX(size, 1) - 1);
}

/* Draws the held-out items by selection sampling. Returns the truth's labels, with those marked. */
static int32_t *hold_out(FmTrialSample *sample, const FmTruth *truth, const FmSampleRules *rules,
                         FmRandom random)
{
    g_autofree size_t *left = fm_truth_class_sizes(truth);
    g_autofree size_t *wanted = g_new(size_t, sample->classes);
    for (size_t j = 0; j < sample->classes; j++) {
        wanted[j] = fm_trial_held_count(rules, left[j]);
        sample->held_count += wanted[j];
    }
    sample->held_ids = g_new(uint32_t, sample->held_count);
    sample->held_truth = g_new(int32_t, sample->held_count);

    int32_t *labels = g_memdup2(truth->labels, truth->items * sizeof *labels);
    for (uint32_t i = 0, held = 0; held < sample->held_count; i++) {
        const int32_t label = labels[i];
        if (label < 0 || fm_random_below(&random, left[label]--) >= wanted[label])
            continue;
        wanted[label]--;
        labels[i] = HELD_OUT;
        sample->held_ids[held] = i;
        sample->held_truth[held++] = label;
    }
    return labels;
}

/* The indices of up to `wanted` items of each class, ascending, by selection sampling. Those
 * without a class are all taken, or only the `mixed`, which may be NULL. */
static GArray *sample_classes(const int32_t *labels, size_t count, size_t classes, size_t wanted,
                              bool with_unknown, const bool *mixed, FmRandom random)
{
    g_autofree size_t *left = g_new0(size_t, classes);
    g_autofree size_t *taken = g_new0(size_t, classes);
    for (size_t i = 0; i < count; i++)
        if (labels[i] >= 0)
            left[labels[i]]++;

    GArray *indices = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const int32_t label = labels[i];
        bool take = label == FM_NO_CLASS && (with_unknown || (mixed && mixed[i]));
        if (label >= 0) {
            take = fm_random_below(&random, left[label]--) < wanted - taken[label];
            taken[label] += take;
        }
        if (take)
            g_array_append_val(indices, i);
    }
    return indices;
}

static int32_t answer_for(int32_t truth, size_t classes, double wrong, FmRandom random)
{
    if (truth == FM_NO_CLASS)
        return FM_UNUSABLE;
    if (fm_random_unit(&random) >= wrong)
        return truth;
    return (int32_t)(((size_t)truth + 1 + fm_random_below(&random, classes - 1)) % classes);
}

static void sample_initial(FmTrialSample *sample, size_t each, FmRandom random)
{
    g_autoptr(GArray) indices =
        sample_classes(sample->truth, sample->items, sample->classes, each, false, NULL, random);
    sample->initial_count = indices->len;
    sample->initial = g_new(FmObservation, indices->len);
    for (size_t i = 0; i < indices->len; i++) {
        const uint32_t item = g_array_index(indices, uint32_t, i);
        sample->initial[i] = (FmObservation){item, sample->truth[item]};
    }
}

FmTrialSample fm_trial_sample_new(const FmTruth *truth, const FmSampleRules *rules, uint64_t seed)
{
    FmTrialSample sample = {.classes = truth->names->len, .map = rules->map};
    const bool *mixed = rules->map ? rules->map->mixed : NULL;
    g_autofree int32_t *labels =
        hold_out(&sample, truth, rules, (FmRandom){fm_random_hash(seed, STREAM_HELD_OUT)});
    g_autoptr(GArray) ids = sample_classes(
        labels, truth->items, sample.classes, rules->per_class ? rules->per_class : SIZE_MAX,
        rules->keep_unknown, mixed, (FmRandom){fm_random_hash(seed, STREAM_ITEMS)});
    sample.ids = g_array_steal(ids, &sample.items);

    const uint64_t answer_seed = fm_random_hash(seed, STREAM_ANSWERS);
    sample.truth = g_new(int32_t, sample.items);
    sample.answers = g_new(int32_t, sample.items);
    for (size_t i = 0; i < sample.items; i++) {
        sample.truth[i] = truth->labels[sample.ids[i]];
        sample.answers[i] = answer_for(sample.truth[i], sample.classes, rules->wrong,
                                       (FmRandom){fm_random_hash(answer_seed, sample.ids[i])});
        if (mixed && mixed[sample.ids[i]])
            sample.answers[i] = FM_MIXED;
    }
    sample_initial(&sample, rules->initial, (FmRandom){fm_random_hash(seed, STREAM_INITIAL)});
    return sample;
}

void fm_trial_sample_clear(FmTrialSample *sample)
{
    g_free(sample->ids);
    g_free(sample->truth);
    g_free(sample->answers);
    g_free(sample->initial);
    g_free(sample->held_ids);
    g_free(sample->held_truth);
    *sample = (FmTrialSample){0};
}
