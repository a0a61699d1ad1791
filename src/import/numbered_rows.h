/* Rows that have nothing but an id. It may be the pool's, a file's name, or another tool's number,
 * and only the whole table can tell which. */
#pragma once

#include "import/row_collector.h"

typedef struct {
    FmSite answer;
    uint64_t id;
} FmNumberedRow;

/* Sets the item of each FmNumberedRow; that of a prediction may be FM_NO_ITEM. */
bool fm_numbered_rows_resolve(const FmPool *pool, const FmHeadings *columns, const char *file,
                              GArray *rows, const FmReporter *reporter, GError **error);
