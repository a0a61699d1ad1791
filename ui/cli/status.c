#include "cli/status.h"

#include "cli/command.h"

static bool run(CliParser *parser, GError **error)
{
    bool json = false;
    CLI_ADD_OPTIONS(parser, {"json", NULL, "Print one JSON object", .flag = &json});
    const char *const *operands = cli_parse(parser, 1, 1, error);
    g_autoptr(FmSession) session =
        operands ? fm_session_open(operands[0], NULL, FM_OPEN_READ, error) : NULL;
    if (!session)
        return false;
    fm_labels_report_lost(fm_session_label_state(session), operands[0], cli_reporter());

    /* Only an audit needs the model, which takes a moment to load. */
    g_autoptr(GArray) sample = fm_sample_units(fm_session_label_state(session));
    g_autoptr(FmSession) modelled = NULL;
    if (sample->len && !(modelled = fm_session_open(operands[0], NULL, FM_OPEN_MODEL, error)))
        return false;
    g_autoptr(FmPopulation) population = modelled ? fm_population_new(modelled, false, NULL) : NULL;
    g_auto(FmAssessment) audit = {0};
    if (population)
        fm_assess_audit(&audit, population, NULL);

    const FmLabelState *labels = fm_session_label_state(session);
    g_autoptr(GArray) annotators = fm_progress_annotators(labels);
    g_autoptr(GArray) conflicts = fm_labels_conflicts(labels);
    const CliStatus status = {session, labels, annotators, conflicts->len,
                              population ? &(CliReport){operands[0], NULL, population, &audit}
                                         : NULL};
    g_autoptr(GString) text = g_string_new(NULL);
    (json ? cli_status_as_json : cli_status_as_text)(&status, text);
    return cli_print(text, error);
}

const CliCommand cli_status = {
    .name = "status",
    .operands = "SESSION",
    .summary = "Show the classes, the annotators and the audited accuracy",
    .details = "Example:\n"
               "  fieldmark status hills.fm --json\n",
    .run = run,
};
