#include "cli/command.h"
#include "cli/console.h"
#include "tui/tui.h"

static bool run(const CliCommand *command, char **argv, GError **error)
{
    g_autofree char *annotator = NULL;
    g_autofree char *graphics = NULL;
    const GOptionEntry options[] = {
        cli_text_option("as", &annotator, "NAME", "Who is labeling (default: your login name)"),
        cli_text_option("graphics", &graphics, "MODE",
                        "How pictures are drawn (default: ask the terminal)"),
        {0},
    };
    g_auto(GStrv) operands =
        cli_parse(command, argv, (const GOptionEntry *const[]){options, NULL}, 1, 1, error);
    FmReporter notes = *cli_reporter();
    notes.progress = NULL;
    return operands && tui_run(&(TuiOptions){operands[0], annotator, graphics, &notes}, error);
}

const CliCommand cli_label = {
    .name = "label",
    .operands = "SESSION",
    .summary = "Label on the screen, from where work stopped",
    .details = "Type a class and Enter, or press its digit. ? shows the keys, and Ctrl-C quits.\n"
               "Every answer is saved as it is given. Several people can label at once.\n\n"
               "Examples:\n"
               "  fieldmark label hills.fm\n"
               "  fieldmark label hills.fm --as geologist\n",
    .run = run,
};
