#include "cli/export_options.h"

#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"

#include <math.h>
#include <signal.h>

void cli_export_init(CliExportOptions *typed)
{
    *typed = (CliExportOptions){0};
    GOptionEntry *option = typed->options;
    *option++ = cli_text_option("format", &typed->format, "F",
                                "The format (default: by the output's name, or csv)");
    *option = cli_text_option("output", &typed->output, "PATH",
                              "The file or folder to make (default: standard output)");
    option++->short_name = 'o';
    *option++ = cli_text_option("only", &typed->only, "human", "Leave out all but people's labels");
    *option++ = cli_text_option("min-confidence", &typed->min_confidence, "P",
                                "Leave out predictions less sure than P (0 to 1)");
    *option++ = cli_text_option("split", &typed->split, "80,10,10",
                                "Percentages for training, validation and test");
    *option = cli_flag_option("force", &typed->force,
                              "Replace the file, or the folder of an earlier export");
}

void cli_export_clear(CliExportOptions *typed)
{
    g_free(typed->format);
    g_free(typed->output);
    g_free(typed->only);
    g_free(typed->min_confidence);
    g_free(typed->split);
}

/* Two or three numbers that add up to 100, or to 1. */
static bool read_split(const char *text, double shares[FM_SPLITS], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    const size_t count = g_strv_length(parts);
    bool valid = count == 2 || count == FM_SPLITS;
    double sum = 0;
    for (size_t i = 0; valid && i < count; i++) {
        valid = cli_parse_real("--split", parts[i], 0, 100, &shares[i], NULL);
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

bool cli_export_read(const CliExportOptions *typed, FmExportOptions *options, GError **error)
{
    *options = (FmExportOptions){
        .format = typed->format,
        .output = g_strcmp0(typed->output, "-") == 0 ? NULL : typed->output,
        .stream = stdout,
        .force = typed->force,
        .only_human = typed->only != NULL,
    };
    if (typed->output && !*typed->output)
        return fm_fail(error, FM_ERROR_USAGE, "-o takes a name, and this one is empty");
    if (typed->only && !g_str_equal(typed->only, "human"))
        return fm_fail(error, FM_ERROR_USAGE, "--only takes human, not '%s'", typed->only);
    return cli_parse_real("--min-confidence", typed->min_confidence, 0, 1, &options->min_confidence,
                          error) &&
           (!typed->split || read_split(typed->split, options->shares, error)) &&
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
