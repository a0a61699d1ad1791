#include "base/text.h"
#include "cli/status.h"

enum {
    NAME_WIDTH = 24,
    WIDEST_TABLE = 10, /* classes whose confusion table fits in 80 columns */
};

static void append_name(const char *name, GString *out)
{
    g_autofree char *printable = fm_text_printable(name);
    const size_t width = fm_text_width(printable);
    g_string_append_printf(out, "%s%*s", printable, (int)(NAME_WIDTH - MIN(width, NAME_WIDTH)), "");
}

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
    g_string_append_printf(out, "\n%-*s %9s  key\n", NAME_WIDTH, "class", "labeled");
    for (size_t i = 0; i < fm_labels_class_count(labels); i++) {
        const FmClass *class = fm_labels_class_at(labels, i);
        append_name(class->name, out);
        g_string_append_printf(out, " %9s", fm_text_count(class->labeled).text);
        if (class->key != FM_NO_KEY)
            g_string_append_printf(out, "  %d", class->key);
        g_string_append_c(out, '\n');
    }
}

static void append_annotators(const CliStatus *status, GString *out)
{
    g_string_append_printf(out, "\n%-*s %9s  %-9s  agreement\n", NAME_WIDTH, "annotator", "labeled",
                           "an answer");
    for (size_t i = 0; i < status->annotators->len; i++) {
        const FmAnnotator *annotator = &g_array_index(status->annotators, FmAnnotator, i);
        append_name(annotator->name, out);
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

static void append_confusion_table(const FmAudit *audit, const FmLabelState *labels, GString *out)
{
    g_string_append_printf(out, "   %-*s", NAME_WIDTH, "answered \\ predicted");
    for (size_t column = 0; column < audit->classes; column++)
        g_string_append_printf(out, " %3c", (char)('a' + column));
    g_string_append(out, " none\n");
    const size_t *count = audit->confusion;
    for (size_t row = 0; row < audit->classes; row++) {
        g_string_append_printf(out, "%c  ", (char)('a' + row));
        append_name(fm_labels_class_at(labels, row)->name, out);
        for (size_t column = 0; column <= audit->classes; column++)
            g_string_append_printf(out, " %*zu", column < audit->classes ? 3 : 4, *count++);
        g_string_append_c(out, '\n');
    }
}

static void append_confusion_list(const FmAudit *audit, const FmLabelState *labels, GString *out)
{
    g_string_append_printf(out, "%-*s %-*s times\n", NAME_WIDTH, "answered", NAME_WIDTH,
                           "predicted");
    const size_t *count = audit->confusion;
    for (size_t row = 0; row < audit->classes; row++) {
        for (size_t column = 0; column <= audit->classes; column++, count++) {
            if (*count == 0)
                continue;
            append_name(fm_labels_class_at(labels, row)->name, out);
            g_string_append_c(out, ' ');
            append_name(column < audit->classes ? fm_labels_class_at(labels, column)->name : "-",
                        out);
            g_string_append_printf(out, " %5zu\n", *count);
        }
    }
}

static void append_audit(const FmAudit *audit, const FmLabelState *labels, GString *out)
{
    g_string_append_printf(
        out, "\naudit: %zu of %zu predictions right, %.1f%% (95%% interval %.1f%% to %.1f%%)\n",
        audit->correct, audit->answered, 100 * (double)audit->correct / (double)audit->answered,
        100 * audit->low, 100 * audit->high);
    if (audit->passed)
        g_string_append_printf(out, "%zu more skipped or unusable, and not scored\n",
                               audit->passed);
    if (audit->labels_since)
        g_string_append_printf(out, "%s label%s given since\n",
                               fm_text_count(audit->labels_since).text,
                               fm_text_plural(audit->labels_since));
    (audit->classes <= WIDEST_TABLE ? append_confusion_table : append_confusion_list)(audit, labels,
                                                                                      out);
}

void cli_status_as_text(const CliStatus *status, GString *out)
{
    append_totals(status, out);
    if (fm_labels_class_count(status->labels))
        append_classes(status->labels, out);
    if (status->annotators->len)
        append_annotators(status, out);
    if (status->audit)
        append_audit(status->audit, status->labels, out);
    else if (fm_labels_totals(status->labels).labeled)
        g_string_append(out, "\naccuracy: unknown until an audit, in 'fieldmark label'\n");
}
