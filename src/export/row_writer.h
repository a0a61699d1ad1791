/* Text with a line an item, made on all cores and written in order. */
#pragma once

#include "export/item_row.h"

/* Appends the line of job->ids[index], whose record is filled. */
typedef void FmRowMaker(const void *data, const FmExportJob *job, size_t index, FmItemRow *record,
                        GString *out);

/* Writes the job's lines to its text. */
bool fm_rows_write(const FmExportJob *job, FmRowMaker *make, const void *data, GError **error);
