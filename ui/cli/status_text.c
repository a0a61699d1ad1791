/* The output of status, for people. */
#include "base/text.h"
#include "cli/status.h"

#include <math.h>

static void append_totals(const CliStatus *status, GString *out)
{
    const FmPool *pool = fm_session_pool(status->session);
    const FmMethod *method = fm_session_method(status->session);
    const FmTotals totals = fm_labels_totals(status->labels);
    g_string_append_printf(out, "%s labeled of %s", fm_text_count(totals.labeled).text,
                           fm_text_count(fm_pool_size(pool)).text);
    if (totals.skipped)
        g_string_append_printf(out, ", %s skipped", fm_text_count(totals.skipped).text);
    if (totals.unusable)
        g_string_append_printf(out, ", %s unusable", fm_text_count(totals.unusable).text);
    if (totals.mixed)
        g_string_append_printf(out, ", %s mixed", fm_text_count(totals.mixed).text);

    const size_t sources = fm_pool_source_count(pool);
    g_autofree char *features = fm_text_printable(fm_session_extractor(status->session));
    g_string_append_printf(out, "\n%s source%s, %s features, learner %s, selector %s\n",
                           fm_text_count(sources).text, fm_text_plural(sources), features,
                           method->learner, method->selector);
}

static void append_classes(const FmLabelState *labels, GString *out)
{
    g_string_append_printf(out, "\n%-*s %9s  key\n", CLI_NAME_WIDTH, "class", "labeled");
    for (size_t i = 0; i < fm_labels_class_count(labels); i++) {
        const FmClass *class = fm_labels_class_at(labels, i);
        cli_append_name(class->name, CLI_NAME_WIDTH, out);
        g_string_append_printf(out, " %9s", fm_text_count(class->labeled).text);
        if (class->key != FM_NO_KEY)
            g_string_append_printf(out, "  %d", class->key);
        g_string_append_c(out, '\n');
    }
}

static void append_annotators(const CliStatus *status, GString *out)
{
    g_string_append_printf(out, "\n%-*s %9s  %-9s  agreement\n", CLI_NAME_WIDTH, "annotator",
                           "labeled", "an answer");
    for (size_t i = 0; i < status->annotators->len; i++) {
        const FmAnnotator *annotator = &g_array_index(status->annotators, FmAnnotator, i);
        cli_append_name(annotator->name, CLI_NAME_WIDTH, out);
        g_string_append_printf(out, " %9s  ", fm_text_count(annotator->labeled).text);
        if (annotator->seconds_per_answer > 0)
            g_string_append_printf(out, "%7.1f s  ", annotator->seconds_per_answer);
        else
            g_string_append_printf(out, "%9s  ", "-");
        if (annotator->compared)
            g_string_append_printf(out, "%zu of %zu\n", annotator->agreed, annotator->compared);
        else
            g_string_append(out, "-\n");
    }
    if (status->conflicts)
        g_string_append_printf(out, "%zu conflict%s to settle in review\n", status->conflicts,
                               fm_text_plural(status->conflicts));
}

void cli_status_as_text(const CliStatus *status, GString *out)
{
    append_totals(status, out);
    if (fm_labels_class_count(status->labels))
        append_classes(status->labels, out);
    if (status->annotators->len)
        append_annotators(status, out);
    if (status->audit) {
        g_string_append_c(out, '\n');
        cli_append_accuracy(status->audit, out);
        if (!isnan(status->audit->assessment->accuracy.value))
            cli_append_confusion(status->audit->assessment, out);
    } else if (fm_labels_totals(status->labels).labeled)
        g_string_append(out, "\naccuracy: unknown until an audit, in 'fieldmark label'\n");
}
