/* What every kind of label file has in common: entries of a few named cells become FmLabels. */
#pragma once

#include "import/labels.h"
#include "import/layout.h"

typedef struct FmCollector FmCollector;

/* Fills `labels`. Errors start with "`file`, `unit` N: ". */
FmCollector *fm_collector_new(const FmPool *pool, const char *file, const char *unit,
                              FmLabels *labels);
void fm_collector_free(FmCollector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmCollector, fm_collector_free)

/* Takes an entry that names its item. */
bool fm_collector_add(FmCollector *collector, const FmEntry *entry, GError **error);

/* Takes an entry for the items that the caller has found. */
bool fm_collector_add_to(FmCollector *collector, const FmEntry *entry, const uint32_t *ids,
                         size_t count, GError **error);
