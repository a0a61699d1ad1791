/* The options that say what is written and where, shared by export and apply. */
#pragma once

#include "export/export.h"

/* The options' text, as typed. */
typedef struct {
    char *format, *output, *only, *min_confidence, *split;
    gboolean force;
    GOptionEntry options[7];
} CliOutput;

/* Points the table, for cli_parse, at the fields. */
void cli_output_init(CliOutput *typed);
void cli_output_clear(CliOutput *typed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliOutput, cli_output_clear)

/* Checks the options, and that the output is not in the way. `options` borrows their text. */
bool cli_output_read(const CliOutput *typed, FmExportOptions *options, GError **error);

/* Writes the export; an interrupt leaves nothing of it behind. */
bool cli_output_write(const FmExportInput *input, const FmExportOptions *options, GError **error);
