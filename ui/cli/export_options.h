/* The options that say what is written and where, shared by export and apply. */
#pragma once

#include "export/export.h"

/* The options' text, as typed. */
typedef struct {
    char *format, *output, *only, *min_confidence, *split;
    gboolean force;
    GOptionEntry options[7];
} CliExportOptions;

/* Points the table, for cli_parse, at the fields. */
void cli_export_init(CliExportOptions *typed);
void cli_export_clear(CliExportOptions *typed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliExportOptions, cli_export_clear)

/* Checks the options, and that the output is not in the way. `options` borrows their text. */
bool cli_export_read(const CliExportOptions *typed, FmExportOptions *options, GError **error);

/* Writes the export; an interrupt leaves nothing of it behind. */
bool cli_export_write(const FmExportInput *input, const FmExportOptions *options, GError **error);
