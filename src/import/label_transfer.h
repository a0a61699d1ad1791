/* The labels of one pool's items, as reference labels for a pool of the same imagery. */
#pragma once

#include "import/spatial_labels.h"

/* `rows`, of FmImportRow, name items of `theirs`. `matches` are those of fm_match_scenes, or NULL
 * if `theirs` is `pool` itself. The reference borrows them, both pools and the rows' strings. Adds
 * the rows whose imagery `pool` lacks to *unmatched. */
FmReference *fm_cut_labels_new(const FmPool *pool, const FmPool *theirs, const size_t *matches,
                               const GArray *rows, size_t *unmatched);

/* Adds the part of their item `row.item` that `pixels` encodes: see FmPart. */
void fm_cut_labels_add_part(FmReference *reference, FmImportRow row, const char *pixels);

/* Whether the pools share imagery, and cut some of it differently. */
bool fm_cuts_differ(const FmPool *pool, const FmPool *theirs, const size_t *matches);
