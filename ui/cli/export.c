#include "cli/command.h"
#include "cli/console.h"
#include "cli/export_options.h"

static bool run(const CliCommand *command, char **argv, GError **error)
{
    g_auto(CliExportOptions) typed;
    cli_export_init(&typed);
    g_auto(GStrv) operands =
        cli_parse(command, argv, (const GOptionEntry *[]){typed.options, NULL}, 1, 2, error);
    FmExportOptions options;
    if (!operands || !cli_export_read(&typed, &options, error))
        return false;
    if (operands[1])
        return fm_fail(error, FM_ERROR_USAGE, "to write to a file, put -o before it: -o '%s'",
                       operands[1]);

    const FmOpenFlags flags = options.only_human ? FM_OPEN_READ : FM_OPEN_MODEL;
    g_autoptr(FmSession) session = fm_session_open(operands[0], NULL, flags, error);
    if (!session || !fm_session_verify(session, cli_reporter(), error))
        return false;
    g_autofree FmFinalLabel *finals = fm_final_labels_of_session(session, cli_reporter());
    const FmExportInput input = {operands[0], session, fm_session_pool(session), finals};
    return cli_export_write(&input, &options, error);
}

const CliCommand cli_export = {
    .name = "export",
    .operands = "SESSION",
    .summary = "Write labels and predictions as a table, a training set or a map",
    .details = "Formats:\n"
               "  csv, jsonl     a row an item\n"
               "  folders        a folder a class, for torchvision's ImageFolder and Keras\n"
               "  npy            a folder with images.npy, labels.npy and the class list\n"
               "  mask           a folder with an indexed PNG and an overlay for each scene\n"
               "  geotiff        a class map for each georeferenced scene\n"
               "  geojson, gpkg  a polygon an item\n"
               "An export appears whole or not at all.\n\n"
               "Examples:\n"
               "  fieldmark export hills.fm -o labels.csv\n"
               "  fieldmark export hills.fm --format folders -o set --split 80,10,10\n"
               "  fieldmark export landsat.fm -o classes.tif --min-confidence 0.9\n",
    .run = run,
};
