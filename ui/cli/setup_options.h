/* The options that say how imagery is read and learned from, shared by several commands. */
#pragma once

#include "session/create.h"

/* The options' text, as typed. */
typedef struct {
    char *patch, *stride, *bands, *nodata, *mask, *embeddings;
    char *features, *preset, *learner, *selector, *sigma, *alpha, *seed;
    GOptionEntry
        imagery_options[5]; /* --patch, --stride, --mask, --embeddings: all that add takes */
    GOptionEntry setup_options[10]; /* the rest, which only new and simulate take */
} CliSetupOptions;

/* Points the two tables, for cli_parse, at the fields. */
void cli_setup_init(CliSetupOptions *options);
void cli_setup_clear(CliSetupOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliSetupOptions, cli_setup_clear)

/* Checks the parsed options, and fills all of `setup` but its sources. It borrows their text. */
bool cli_setup_read(const CliSetupOptions *options, FmSetup *setup, GError **error);
