/* What every kind of label file has in common: entries of a few named cells become FmLabelFile. */
#pragma once

#include "import/label_file.h"
#include "import/shapes.h"

#define FM_STANDARD_INPUT "standard input"

typedef struct FmRowCollector FmRowCollector;

/* Fills `labels`. Errors start with "`file`, `unit` N: ". */
FmRowCollector *fm_collector_new(const FmPool *pool, const char *file, const char *unit,
                                 const FmLabelOptions *options, FmLabelFile *labels);
void fm_collector_free(FmRowCollector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FmRowCollector, fm_collector_free)

/* Takes an entry whose cells say what it labels. */
bool fm_collector_add(FmRowCollector *collector, const FmEntry *entry, GError **error);

/* Takes a person's label for an item. */
bool fm_collector_add_label(FmRowCollector *collector, uint32_t item, const char *class_name,
                            size_t number, GError **error);

/* Takes an entry for the ground under some paths. Those in pixels are of the image it names. */
bool fm_collector_add_shapes(FmRowCollector *collector, const FmEntry *entry, const FmPath *paths,
                             size_t count, GError **error);

/* Call after the last entry: settles what the ids mean, and which items the places label. */
bool fm_collector_finish(FmRowCollector *collector, GError **error);

typedef struct {
    FmSite answer;
    uint64_t id;
} FmNumberedRow;

/* Sets the item of each FmNumberedRow; that of a prediction may be FM_NO_ITEM. */
bool fm_numbered_rows_resolve(const FmPool *pool, const FmHeadings *columns, const char *file,
                              GArray *rows, const FmReporter *reporter, GError **error);
