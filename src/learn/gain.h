/* MinRisk's look-ahead: the risk that a label at each node is expected to remove.
 *
 * The answer j at node k adds Q[i,k] to F[i,j]. Only decisions that change count, since rewarding
 * confidence, as the paper's eq. (9) does, keeps feeding the class that leads. With m_i the largest
 * entry of row i, and s_i its sum plus eps:
 *
 *     gain(k) = sum over j of P(j|k) sum over i not now predicted j of
 *               weight_i max(0, F[i,j] + Q[i,k] - m_i) / (s_i + Q[i,k])
 *
 * j also runs over a class not seen yet, whose F is 0. So work starts from no labels, and parts of
 * the graph that no label reaches are asked about first. */
#pragma once

#include "base/matrix.h"
#include "graph/spread.h"

enum {
    FM_LIKELY_ANSWERS = 3 /* the sum over j takes so many seen classes, and the unseen one */
};

/* P(j|k) for one k. */
typedef struct {
    float chance[FM_LIKELY_ANSWERS]; /* descending */
    uint16_t slot[FM_LIKELY_ANSWERS];
    float unseen;
} FmOdds;

typedef struct {
    size_t classes;              /* may be 0 */
    const float *const *columns; /* of F, by slot */
    const float *scales;         /* by slot: what each is multiplied by */
} FmField;

/* Fills one gain a node. Q is symmetric, so each row i is paired with the k of its strongest
 * entries, and only while they exceed its margin: beyond that every term is 0. */
void fm_gain_compute(const FmSpread *q, const FmField *f, const FmOdds *odds, const float *weights,
                     float *gains);
