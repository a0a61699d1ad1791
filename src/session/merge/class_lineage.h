/* What has become of each class that a history names.
 *
 * A record names its class as its author knew it. From there the name follows each rename, merge or
 * removal that came later, and each concurrent one that was made to the same class, as opposed to a
 * namesake. Classes that end with one name are one class. A removal takes only what its author had
 * seen. Of two concurrent changes to a class, a record follows the one whose author had seen it;
 * failing that, the one that is no removal; failing that, the earlier. */
#pragma once

#include "session/merge/causal_history.h"

/* All names here are interned, and all but the spellings are folded. */
typedef struct {
    const char **classes;  /* by node: its class today, or NULL */
    GHashTable *spellings; /* the classes that exist today -> their names */
    GPtrArray *in_order;   /* those classes, oldest first */
    const char **heirs;    /* by class id of `ours`: the class that it has become, or NULL */
} FmLineage;

FmLineage fm_lineage_trace(const FmCausalHistory *history, const FmLabelState *ours);
void fm_lineage_clear(FmLineage *lineage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FmLineage, fm_lineage_clear)
