/* What every kind of label file has in common: entries of a few named cells become FmLabels. */
#pragma once

#include "import/labels.h"
#include "import/names.h"

typedef enum {
    FM_CELL_ID,
    FM_CELL_ITEM,
    FM_CELL_CLASS,
    FM_CELL_ORIGIN,
    FM_CELL_ANNOTATOR,
    FM_CELL_TIME,
    FM_CELLS,
} FmCell;

/* Where a file has each cell. */
typedef struct {
    size_t index[FM_CELLS]; /* SIZE_MAX if it has none */
    const char *repeated;   /* a heading that it has twice, or NULL */
} FmLayout;

/* Headings are matched in any letter case, and may be the usual others: label, file, path. */
FmLayout fm_layout_find(const char *const *headings, size_t count);

static inline bool fm_layout_has(const FmLayout *layout, FmCell cell)
{
    return layout->index[cell] != SIZE_MAX;
}

/* A row or a feature. */
typedef struct {
    const char *cells[FM_CELLS]; /* empty where there is none */
    size_t number;               /* of its line or feature, from 1 */
} FmEntry;

FmEntry fm_layout_entry(const FmLayout *layout, const char *const *cells, size_t count,
                        size_t number);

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
