/* The default selector, for the learner of llgc.h. It asks about the item with the largest
 *
 *     value = (gain at its node + c N doubt) damping
 *
 * The gain is that of gain.h: it leads at first, and fades as F fills. The doubt is 1 less the lead
 * of the item's likeliest class. It counts as if for the share c of the pool's N items, because the
 * ridge learns from a doubtful item about many more. The damping is below 1 near items that were
 * skipped or unusable. The candidates are each node's most typical open item, and the items that
 * the ridge is least sure of. */
#pragma once

#include "learn/selector.h"

extern const FmSelectorType fm_minrisk;
