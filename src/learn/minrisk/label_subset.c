/* Half of the subset is drawn at random. The other half is the labels that lie where the classes
 * meet, by a fit to the first. Those that this fit flatly contradicts are not sought out: among
 * very many labels, they are mostly the wrong ones. */
#include "learn/minrisk/label_subset.h"

#include "base/random.h"
#include "learn/minrisk/posterior.h"

#include <math.h>
#include <stdlib.h>

enum {
    EXAMINED_PER_KEPT = 8 /* bounds the search for the second half */
};

typedef struct {
    float key;
    uint32_t place;
} Ranked;

static int compare_ranked(const void *a, const void *b)
{
    const Ranked *x = a, *y = b;
    const int order = (x->key > y->key) - (x->key < y->key);
    return order ? order : (x->place > y->place) - (x->place < y->place);
}

/* The `size` labels with the smallest keys, in their order. */
static FmObservation *keep_smallest(const FmObservation *labels, const float *keys, size_t count,
                                    size_t size)
{
    g_autofree Ranked *ranked = g_new(Ranked, count);
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){isnan(keys[i]) ? INFINITY : keys[i], i};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    g_autofree bool *chosen = g_new0(bool, count);
    for (size_t i = 0; i < size; i++)
        chosen[ranked[i].place] = true;

    FmObservation *kept = g_new0(FmObservation, size);
    for (size_t i = 0, done = 0; i < count; i++)
        if (chosen[i])
            kept[done++] = labels[i];
    return kept;
}

FmObservation *fm_label_subset_draw(const FmObservation *labels, size_t count, size_t size)
{
    FmClassBalance balance;
    fm_balance_from_labels(&balance, labels, count);
    g_autofree float *keys = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = (float)(fm_random_unit(&(FmRandom){labels[i].item}) *
                          balance.labels[balance.slot[labels[i].label]]);
    return keep_smallest(labels, keys, count, MIN(count, size));
}

/* For each label, how far it is from a tie between its class and the best other; -1 if the ridge
 * has the label, and 0 if it lacks the class. */
static float *distances_from_tie(const FmRidge *ridge, const FmObservation *labels, size_t count)
{
    g_autofree uint32_t *items = fm_labels_items(labels, count);
    g_auto(FmMatrix) outputs = fm_ridge_apply_items(ridge, items, count);
    float *distances = g_new0(float, count);
    for (size_t i = 0, own = 0; i < count; i++) {
        if (own < ridge->count && labels[i].item == ridge->labels[own].item) {
            distances[i] = -1;
            own++;
        } else if (fm_balance_has(&ridge->balance, labels[i].label)) {
            distances[i] =
                fabsf(fm_scores_margin(&outputs, i, ridge->balance.slot[labels[i].label]));
        }
    }
    return distances;
}

FmRidge *fm_label_subset_fit(const FmKernel *kernel, const FmObservation *labels, size_t count,
                             size_t most)
{
    if (count <= most)
        return fm_ridge_fit(kernel, labels, count);

    const size_t examined = MIN(count, most * EXAMINED_PER_KEPT);
    g_autofree FmObservation *candidates = fm_label_subset_draw(labels, count, examined);
    g_autofree FmObservation *drawn = fm_label_subset_draw(candidates, examined, most / 2);
    g_autoptr(FmRidge) first = fm_ridge_fit(kernel, drawn, most / 2);
    g_autofree float *keys = distances_from_tie(first, candidates, examined);
    g_autofree FmObservation *subset = keep_smallest(candidates, keys, examined, most);
    return fm_ridge_fit(kernel, subset, most);
}
