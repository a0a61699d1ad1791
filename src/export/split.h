/* Training, validation and test sets between which no pixels leak. */
#pragma once

#include "export/export.h"

/* Returns an FmSplit for each id of the pool, for the caller to free. The shares are of the human
 * labels among `ids`, a GArray of uint32_t. Takes out of it what is not a human label but falls to
 * validation or test, and what overlaps or duplicates an item in a later split. */
uint8_t *fm_split_assign(const FmExportInput *input, const double shares[FM_SPLITS], GArray *ids,
                         const FmReporter *reporter, GError **error);
