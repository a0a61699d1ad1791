#include "cli/report/report.h"

#include "base/file.h"
#include "cli/shared_options.h"

/* An earlier report is out of date, and is replaced. Any other file is kept. */
static bool check_output(const char *output, GError **error)
{
    g_autofree char *old = NULL;
    if (!fm_path_ends_in(output, ".html .htm"))
        return fm_fail(error, FM_ERROR_USAGE,
                       "-o names an HTML page, such as report.html; text and JSON are printed");
    return !g_file_test(output, G_FILE_TEST_EXISTS) ||
           (g_file_test(output, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(output, &old, NULL, NULL) &&
            (!*old || strstr(old, CLI_REPORT_MARK))) ||
           fm_fail(error, FM_ERROR_INPUT, "%s: exists, and is no report; choose another name",
                   output);
}

static bool run(CliParser *parser, GError **error)
{
    bool json = false;
    const char *output = NULL;
    FmTruthOptions truth = {.reporter = cli_reporter(), .for_session = true};
    CLI_ADD_OPTIONS(
        parser,
        {"truth", "PATH", "Score against masks, points, polygons or a table", .text = &truth.path},
        {"ignore", "A,B", "Classes of the truth to leave out", .list = &truth.ignored},
        {"json", NULL, "Print one JSON object", .flag = &json},
        {"output", "FILE.html", "Also write a page with the map and examples", 'o',
         .text = &output});
    cli_add_field_options(parser, &truth.file);
    const char *const *operands = cli_parse(parser, 1, 1, error);
    if (!operands || (output && !check_output(output, error)))
        return false;
    if (truth.ignored && !truth.path)
        return fm_fail(error, FM_ERROR_USAGE, "--ignore names classes of the truth; give --truth");
    g_autoptr(FmSession) session = fm_session_open(operands[0], NULL, FM_OPEN_MODEL, error);
    if (!session || !fm_session_verify(session, cli_reporter(), error))
        return false;
    g_autoptr(FmPopulation) population = fm_population_new(session, true, error);
    g_auto(FmAssessment) assessment = {0};
    if (!population || (truth.path && !fm_assess_truth(&assessment, population, &truth, error)))
        return false;
    if (!truth.path)
        fm_assess_audit(&assessment, population, NULL);

    const CliReport report = {operands[0], truth.path, population, &assessment};
    g_autoptr(GString) text = g_string_new(NULL), page = g_string_new(NULL);
    if (json)
        cli_report_as_json(&report, text);
    else
        cli_report_as_text(&report, true, text);
    if (output &&
        !(cli_report_as_html(&report, page, error) && cli_write_file(output, page, error)))
        return false;
    if (output)
        cli_say("Wrote the report to %s", output);
    return cli_print(text->str, error);
}

const CliCommand cli_report = {
    .name = "report",
    .operands = "SESSION",
    .summary = "State the export's accuracy and each class's area",
    .details = "The figures come from the audit (% in 'fieldmark label'), or from --truth.\n\n"
               "Examples:\n"
               "  fieldmark report hills.fm -o hills.html\n"
               "  fieldmark report hills.fm --truth masks/ --ignore void --json\n",
    .run = run,
};
