#include "learn/gain.h"

#include "base/limits.h"
#include "base/parallel.h"

#include <float.h>

enum {
    RUN = 64 /* rows of F that are summarised together */
};
static const float EPS_GAIN = 1.0F;
static const float REACH = 96;

typedef struct {
    float best[RUN], second[RUN], sum[RUN];
} Rows;

static inline float above_zero(float x)
{
    return x > 0 ? x : 0;
}

FM_VECTORIZED static void summarize(const FmField *f, size_t first, size_t count, Rows *rows)
{
    *rows = (Rows){0};
    for (size_t j = 0; j < f->classes; j++) {
        const float *column = f->columns[j] + first, scale = f->scales[j];
        for (size_t i = 0; i < count; i++) {
            const float value = scale * column[i];
            const float lower = MIN(value, rows->best[i]);
            rows->second[i] = MAX(lower, rows->second[i]);
            rows->best[i] = MAX(value, rows->best[i]);
            rows->sum[i] += value;
        }
    }
}

FM_VECTORIZED static void add_row(const FmSpread *q, const FmField *f, const FmOdds *odds, size_t i,
                                  const Rows *rows, float weight, float *gains)
{
    const float best = rows->best[i % RUN], margin = best - rows->second[i % RUN];
    const float total = rows->sum[i % RUN] + EPS_GAIN * q->mean;
    const float *strength = q->strength + i * q->reach;
    const uint16_t *strongest = q->strongest + i * q->reach;
    if (!(strength[0] > margin))
        return;

    float gaps[FM_MAX_CLASSES]; /* how far each class is behind; the leader cannot take over */
    gaps[0] = FLT_MAX;
    for (size_t j = 0; j < f->classes; j++) {
        const float value = f->scales[j] * f->columns[j][i];
        gaps[j] = value == best && best > 0 ? FLT_MAX : best - value;
    }
    for (size_t at = 0; at < q->reach && at < REACH && strength[at] > margin; at++) {
        const FmOdds *answer = &odds[strongest[at]];
        float removed = answer->unseen * above_zero(strength[at] - best);
        for (size_t a = 0; a < FM_LIKELY_ANSWERS; a++)
            removed += answer->chance[a] * above_zero(strength[at] - gaps[answer->slot[a]]);
        gains[strongest[at]] += removed * weight / (total + strength[at]);
    }
}

void fm_gain_compute(const FmSpread *q, const FmField *f, const FmOdds *odds, const float *weights,
                     float *gains)
{
    memset(gains, 0, q->nodes * sizeof *gains);
    for (size_t first = 0; first < q->nodes; first += RUN) {
        const size_t count = MIN(RUN, q->nodes - first);
        Rows rows;
        summarize(f, first, count, &rows);
        for (size_t i = first; i < first + count; i++)
            if (weights[i] > 0)
                add_row(q, f, odds, i, &rows, weights[i], gains);
    }
}
