#include "cli/command.h"
#include "cli/console.h"
#include "cli/recipe.h"

static bool run(const CliCommand *command, char **argv, GError **error)
{
    g_auto(CliRecipe) options;
    cli_recipe_init(&options);
    const GOptionEntry *const tables[] = {options.imagery_options, NULL};
    g_auto(GStrv) operands = cli_parse(command, argv, tables, 2, SIZE_MAX, error);
    FmRecipe recipe;
    return operands && cli_recipe_read(&options, &recipe, error) &&
           fm_create_more(operands[0], (const char *const *)operands + 1, &recipe.scan,
                          options.embeddings, cli_reporter(), error);
}

const CliCommand cli_add = {
    .name = "add",
    .operands = "SESSION SOURCE...",
    .summary = "Bring more imagery into a session",
    .details = "Every id and label is kept, and what the session has already is passed over.\n"
               "Images are cut as they were by new, unless --patch says otherwise.\n\n"
               "Example:\n"
               "  fieldmark add hills.fm scenes/june/\n",
    .run = run,
};
