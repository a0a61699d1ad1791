/* The readers behind fm_labels_read, other than that of CSV. */
#pragma once

#include "import/labels.h"

/* Each of the pool's files below `folder` gets the name of the first folder on its way down. */
bool fm_labels_from_folders(const FmPool *pool, const char *folder, FmLabels *labels,
                            GError **error);

/* A polygon labels the patches whose centres it holds. A point labels the patch under it whose
 * centre is nearest, and so does the middle of a polygon that is too small to hold one. */
bool fm_labels_from_shapes(const FmPool *pool, const char *path, FmLabels *labels, GError **error);
