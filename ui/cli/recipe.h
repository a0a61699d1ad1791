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
} CliRecipe;

/* Points the two tables, for cli_parse, at the fields. */
void cli_recipe_init(CliRecipe *options);
void cli_recipe_clear(CliRecipe *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliRecipe, cli_recipe_clear)

/* Checks the parsed options, and fills all of `recipe` but its sources. It borrows their text. */
bool cli_recipe_read(const CliRecipe *options, FmRecipe *recipe, GError **error);
