/* The options that say what is written and where, shared by export and apply. */
#pragma once

#include "cli/parser.h"
#include "export/export.h"

typedef struct {
    FmExportOptions options;
    const char *split; /* as typed */
} CliExportOptions;

void cli_add_export_options(CliParser *parser, CliExportOptions *output);

/* Completes the parsed options, and checks that the output is not in the way. */
bool cli_export_resolve(CliExportOptions *output, GError **error);

/* Writes the export; an interrupt leaves nothing of it behind. */
bool cli_export_write(const FmExportInput *input, const FmExportOptions *options, GError **error);
