#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/setup_options.h"

static bool run(const CliCommand *command, char **argv, GError **error)
{
    g_autofree char *class_list = NULL;
    const GOptionEntry own[] = {
        cli_text_option("classes", &class_list, "A,B,C",
                        "Start with these classes (more can be added while labeling)"),
        {0},
    };
    g_auto(CliSetupOptions) options;
    cli_setup_init(&options);
    const GOptionEntry *const tables[] = {own, options.imagery_options, options.setup_options,
                                          NULL};
    g_auto(GStrv) operands = cli_parse(command, argv, tables, 2, SIZE_MAX, error);
    FmSetup setup;
    if (!operands || !cli_setup_read(&options, &setup, error))
        return false;
    setup.sources = (const char *const *)operands + 1;

    g_auto(GStrv) classes = class_list ? g_strsplit(class_list, ",", -1) : NULL;
    cli_guard_atomic_file(operands[0]);
    return fm_session_create(operands[0], &setup, (const char *const *)classes, cli_reporter(),
                             error);
}

const CliCommand cli_new = {
    .name = "new",
    .operands = "SESSION SOURCE...",
    .summary = "Make a session from folders, images or arrays",
    .details = "The sources stay where they are. An existing file is never overwritten.\n\n"
               "Examples:\n"
               "  fieldmark new crops.fm patches/\n"
               "  fieldmark new hills.fm scenes/ --patch 64 --classes sky,rock,grass\n"
               "  fieldmark new digits.fm images.npy\n",
    .run = run,
};
