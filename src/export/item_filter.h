/* Which items an export holds, and the account that it gives of them. */
#pragma once

#include "export/format_table.h"

/* The ids that the format can hold and the options let through, as a new GArray of uint32_t; NULL
 * if the format can hold none. What the format leaves out is reported. */
GArray *fm_item_filter_make(const FmExportInput *input, const FmExportOptions *options,
                            const FmExportFormat *format, const FmReporter *reporter,
                            GError **error);

/* A copy of the final labels, for the caller to free. A split region is in a class map for its
 * labeled parts; it has no class here if the options leave out the prediction for its others. */
FmFinalLabel *fm_item_filter_finals(const FmExportInput *input, const FmExportOptions *options);

/* Those of the job's ids that are in one split. */
GArray *fm_item_filter_split(const FmExportJob *job, FmSplit split);

/* Adds up the job's items by class id. */
void fm_item_filter_count(const FmExportJob *job, size_t *human, size_t *predicted);

/* Reports how many of the job's labels are human and how many predicted, for each split too.
 * For a training set, also how many answers each class rests on. */
void fm_item_filter_report(const FmExportJob *job, const FmExportFormat *format);
