/* The readers behind fm_label_file_read. Each gives its entries to the collector. */
#pragma once

#include "import/lines.h"
#include "import/row_collector.h"

bool fm_read_csv(FmRowCollector *collector, const char *name, FmLines lines, GError **error);
bool fm_read_jsonl(FmRowCollector *collector, const char *name, FmLines lines, GError **error);

/* Each of the pool's files below `folder` gets the name of the first folder on its way down. */
bool fm_read_folders(FmRowCollector *collector, const FmPool *pool, const char *folder,
                     GError **error);

/* A polygon labels the patches whose centres it holds. A point labels the patch under it whose
 * centre is nearest, and so does the middle of a polygon that is too small to hold one. */
bool fm_read_shapes(FmRowCollector *collector, const FmPool *pool, const char *path,
                    GError **error);
