#include "cli/command.h"
#include "tui/tui.h"

static bool run(CliParser *parser, GError **error)
{
    const char *annotator = NULL, *graphics = NULL, *like = NULL;
    CLI_ADD_OPTIONS(
        parser, {"as", "NAME", "Who is labeling (default: your login name)", .text = &annotator},
        {"graphics", "MODE", "How pictures are drawn (default: ask the terminal)",
         .text = &graphics},
        {"like", "PICTURE", "Start with the items most like this example", .text = &like});
    const char *const *operands = cli_parse(parser, 1, 1, error);
    FmReporter notes = *cli_reporter();
    notes.progress = NULL;
    return operands &&
           tui_run(&(TuiOptions){operands[0], annotator, graphics, like, &notes}, error);
}

const CliCommand cli_label = {
    .name = "label",
    .operands = "SESSION",
    .summary = "Label on the screen, from where work stopped",
    .details = "Type a class and Enter, or press its digit. ? shows the keys, and Ctrl-C quits.\n"
               "Every answer is saved as it is given. Several people can label at once.\n\n"
               "Examples:\n"
               "  fieldmark label hills.fm\n"
               "  fieldmark label hills.fm --as geologist\n"
               "  fieldmark label hills.fm --like landslide.png\n",
    .run = run,
};
