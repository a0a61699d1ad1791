#include "cli/export_options.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "export/format_table.h"

#include <math.h>
#include <signal.h>

static const char *format_name(size_t index)
{
    const FmExportFormat *format = fm_export_format_at(index);
    return format ? format->name : NULL;
}

static const char *polygons_name(size_t index)
{
    return index == 0 ? "items" : index == 1 ? "areas" : NULL;
}

void cli_add_export_options(CliParser *parser, CliExportOptions *output)
{
    FmExportOptions *options = &output->options;
    options->min_confidence = -1;
    CLI_ADD_OPTIONS(
        parser,
        {"format", "F", "Default: by the output's name, or csv", .text = &options->format,
         .choice = format_name},
        {"output", "PATH", "The file or folder to make (default: standard output)", 'o',
         .text = &options->output},
        {"only", "human", "Leave out all but people's labels", .flag = &options->only_human},
        {"min-confidence", "P", "Leave out predictions less sure than P (0 to 1; 0 keeps all)",
         .real = &options->min_confidence, .high = 1},
        {"split", "80,10,10", "Percentages for training, validation and test",
         .text = &output->split},
        {"polygons", "WHAT", "items, or areas of one class (default: areas for regions)",
         .text = &options->polygons, .choice = polygons_name},
        {"images", NULL, "Write each scene's own values beside its mask", .flag = &options->images},
        {"force", NULL, "Replace the file, or the folder of an earlier export",
         .flag = &options->force});
}

/* Two or three numbers that add up to 100, or to 1. */
static bool read_split(const char *text, double shares[FM_SPLITS], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    const size_t count = g_strv_length(parts);
    bool valid = count == 2 || count == FM_SPLITS;
    double sum = 0;
    for (size_t i = 0; valid && i < count; i++) {
        valid =
            cli_option_set(&(CliOption){"split", .real = &shares[i], .high = 100}, parts[i], NULL);
        sum += shares[i];
    }
    if (!valid || shares[FM_SPLIT_TRAIN] <= 0 || (fabs(sum - 100) > 1e-6 && fabs(sum - 1) > 1e-6))
        return fm_fail(error, FM_ERROR_USAGE,
                       "--split takes percentages for training, validation and test that add up to "
                       "100, such as 80,10,10; not '%s'",
                       text);
    for (size_t i = 0; i < count; i++)
        shares[i] /= sum;
    return true;
}

bool cli_export_resolve(CliExportOptions *output, GError **error)
{
    FmExportOptions *options = &output->options;
    options->stream = stdout;
    if (options->output && !*options->output)
        return fm_fail(error, FM_ERROR_USAGE, "-o takes a name, and this one is empty");
    if (g_strcmp0(options->output, "-") == 0)
        options->output = NULL;
    return (!output->split || read_split(output->split, options->shares, error)) &&
           fm_export_check(options, error);
}

bool cli_export_write(const FmExportInput *input, const FmExportOptions *options, GError **error)
{
    signal(SIGPIPE, SIG_DFL); /* `| head` ends it quietly, whatever the parent had set */
    if (options->output) {
        g_autofree char *target = fm_export_target(options->output);
        cli_guard_atomic_file(target);
    }
    cli_clear_progress();
    return fm_export_write(input, options, cli_reporter(), error);
}
