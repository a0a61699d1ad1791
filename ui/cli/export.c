#include "cli/command.h"
#include "cli/export_options.h"
#include "export/format_table.h"

static void describe_formats(GString *details)
{
    g_autoptr(GString) list = g_string_new("Formats:\n");
    const FmExportFormat *format;
    for (size_t i = 0; (format = fm_export_format_at(i)); i++)
        g_string_append_printf(list, "  %-9s %s\n", format->name, format->summary);
    g_string_prepend(details, list->str);
}

static bool run(CliParser *parser, GError **error)
{
    CliExportOptions output = {0};
    cli_add_export_options(parser, &output);
    describe_formats(cli_help_details(parser));
    const char *const *operands = cli_parse(parser, 1, 2, error);
    if (!operands || !cli_export_resolve(&output, error))
        return false;
    if (operands[1])
        return fm_fail(error, FM_ERROR_USAGE, "to write to a file, put -o before it: -o '%s'",
                       operands[1]);

    const FmOpenFlags flags = output.options.only_human ? FM_OPEN_READ : FM_OPEN_MODEL;
    g_autoptr(FmSession) session = fm_session_open(operands[0], NULL, flags, error);
    if (!session || !fm_session_verify(session, cli_reporter(), error))
        return false;
    g_autofree FmFinalLabel *finals = fm_final_labels_of_session(session, cli_reporter());
    const FmExportInput input = {operands[0], session, fm_session_pool(session), finals};
    return cli_export_write(&input, &output.options, error);
}

const CliCommand cli_export = {
    .name = "export",
    .operands = "SESSION",
    .summary = "Write labels and predictions as a table, a training set or a map",
    .details = "An export appears whole or not at all.\n\n"
               "Examples:\n"
               "  fieldmark export hills.fm -o labels.csv\n"
               "  fieldmark export hills.fm --format folders -o set --split 80,10,10\n"
               "  fieldmark export landsat.fm -o classes.tif --min-confidence 0.9\n",
    .run = run,
};
