#include "learn/minrisk/class_balance.h"

#include "base/sorted.h"

#include <stdlib.h>

static const float FAIR_MULTIPLE = 2.0F; /* of the median */

void fm_balance_from_counts(FmClassBalance *balance, const uint32_t *counts, size_t ids)
{
    uint32_t sorted[FM_MAX_CLASSES];
    *balance = (FmClassBalance){0};
    for (size_t id = 0; id < ids; id++) {
        if (counts[id] == 0)
            continue;
        const size_t slot = balance->count++;
        balance->id[slot] = (int32_t)id;
        balance->slot[id] = (uint16_t)slot;
        balance->labels[slot] = sorted[slot] = counts[id];
    }
    qsort(sorted, balance->count, sizeof *sorted, fm_compare_uint32s);
    for (size_t slot = 0; slot < balance->count; slot++) {
        const uint32_t median = sorted[(balance->count - 1) / 2];
        balance->surplus[slot] =
            MAX(1, (float)balance->labels[slot] / (FAIR_MULTIPLE * (float)median));
    }
}

void fm_balance_from_labels(FmClassBalance *balance, const FmObservation *labels, size_t count)
{
    uint32_t counts[FM_MAX_CLASSES] = {0};
    for (size_t i = 0; i < count; i++)
        counts[labels[i].label]++;
    fm_balance_from_counts(balance, counts, FM_MAX_CLASSES);
}

bool fm_balance_has(const FmClassBalance *balance, int32_t id)
{
    return balance->count > 0 && balance->id[balance->slot[id]] == id;
}

uint32_t *fm_labels_items(const FmObservation *labels, size_t count)
{
    uint32_t *items = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = labels[i].item;
    return items;
}
