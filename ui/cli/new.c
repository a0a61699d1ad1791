#include "base/text.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/setup_options.h"

static bool run(CliParser *parser, GError **error)
{
    const char *const *classes = NULL;
    FmSetup setup = {0};
    CLI_ADD_OPTIONS(parser, {"classes", "A,B,C",
                             "Start with these classes (more can be added while labeling)",
                             .list = &classes});
    cli_add_setup_options(parser, &setup);
    const char *const *operands = cli_parse(parser, 2, SIZE_MAX, error);
    if (!operands || !cli_setup_resolve(&setup, error))
        return false;
    setup.sources = operands + 1;
    cli_guard_atomic_file(operands[0]);
    if (!fm_session_create(operands[0], &setup, classes, cli_reporter(), error))
        return false;
    g_autofree char *word = fm_text_matches(operands[0], "^[a-z0-9_./+-]*$")
                                ? g_strdup(operands[0])
                                : g_shell_quote(operands[0]);
    fm_reporter_note(cli_reporter(), "next: fieldmark label %s", word);
    return true;
}

const CliCommand cli_new = {
    .name = "new",
    .operands = "SESSION SOURCE...",
    .summary = "Make a session from folders, images or arrays",
    .details = "The sources stay where they are. An existing file is never overwritten.\n\n"
               "Examples:\n"
               "  fieldmark new crops.fm patches/\n"
               "  fieldmark new map.fm scenes/ --regions auto --classes water,forest,town\n"
               "  fieldmark new hills.fm scenes/ --patch 64 --classes sky,rock,grass\n"
               "  fieldmark new digits.fm images.npy\n",
    .run = run,
};
