/* What a history says of one item: a multi-value register. An answer replaces those that its author
 * had seen, unless it is a second opinion. Of the answers that remain the earliest is in force, and
 * the others are second opinions. A strike-out holds until a label of its class follows it. */
#pragma once

#include "session/merge/causal_history.h"

/* A record on an item, with its class as this session knows it. */
typedef struct {
    const FmNode *node;
    uint32_t item;
    int32_t label;       /* as in FmAnswer; FM_NO_CLASS if it clears or its class is gone */
    const FmPart *parts; /* of a mixed answer, or NULL */
} FmStatement;

/* From all the reached answers and strike-outs on one item, in the history's order, appends to
 * arrays of FmStatement: the answer in force followed by its second opinions; and the strike-outs
 * that hold. */
void fm_register_resolve(const FmStatement *all, size_t count, GArray *answers, GArray *strikes);
