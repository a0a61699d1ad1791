/* The options that say how imagery is read and learned from, shared by several commands. */
#pragma once

#include "cli/parser.h"
#include "session/create.h"

/* --patch, --stride, --mask, --embeddings and --model: all that add and apply take. */
void cli_add_imagery_options(CliParser *parser, FmScanOptions *scan);

/* Those and the rest, for new and simulate. */
void cli_add_setup_options(CliParser *parser, FmSetup *setup);

/* Two that simulate also takes as words of a method. */
CliOption cli_sigma_option(FmMethod *method);
CliOption cli_alpha_option(FmMethod *method);

/* Checks the parsed options, and fills in their defaults. */
bool cli_setup_resolve(FmSetup *setup, GError **error);
