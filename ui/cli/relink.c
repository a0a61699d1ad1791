#include "cli/command.h"
#include "session/create.h"

static bool run(CliParser *parser, GError **error)
{
    const char *const *operands = cli_parse(parser, 2, 2, error);
    return operands && fm_session_relink(operands[0], operands[1], cli_reporter(), error);
}

const CliCommand cli_relink = {
    .name = "relink",
    .operands = "SESSION FOLDER",
    .summary = "Find source files that were moved or renamed",
    .details = "Files are recognised by their bytes or their pixels. Those that are found are\n"
               "relinked, and the rest are named.\n\n"
               "Example:\n"
               "  fieldmark relink hills.fm /mnt/archive/\n",
    .run = run,
};
