/* What every kind of label file has in common: entries of a few named cells become FmLabelFile. */
#pragma once

#include "import/column_headings.h"
#include "import/label_file.h"

typedef struct FmRowCollector FmRowCollector;

/* Fills `labels`. Errors start with "`file`, `unit` N: ". */
FmRowCollector *fm_collector_new(const FmPool *pool, const char *file, const char *unit,
                                 FmLabelFile *labels);
void fm_collector_free(FmRowCollector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmRowCollector, fm_collector_free)

/* Takes an entry that names its item. */
bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, GError **error);

/* Takes an entry for the items that the caller has found. */
bool fm_collector_add_to(FmRowCollector *collector, const FmEntry *entry, const uint32_t *ids,
                         size_t count, GError **error);
