#include "cli/command.h"
#include "cli/console.h"
#include "cli/setup_options.h"

static bool run(const CliCommand *command, char **argv, GError **error)
{
    g_auto(CliSetupOptions) options;
    cli_setup_init(&options);
    const GOptionEntry *const tables[] = {options.imagery_options, NULL};
    g_auto(GStrv) operands = cli_parse(command, argv, tables, 2, SIZE_MAX, error);
    FmSetup setup;
    return operands && cli_setup_read(&options, &setup, error) &&
           fm_session_add(operands[0], (const char *const *)operands + 1, &setup.scan,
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
