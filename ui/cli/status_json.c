/* The output of status --json. */
#include "base/text.h"
#include "cli/status.h"

#include <math.h>

static void append_classes(const FmLabelState *labels, GString *out)
{
    for (size_t i = 0; i < fm_labels_class_count(labels); i++) {
        const FmClass *class = fm_labels_class_at(labels, i);
        g_string_append_printf(out, "%s{\"id\": %d, \"name\": ", i ? ", " : "", class->id);
        fm_text_append_json(out, class->name);
        g_string_append(out, ", \"key\": ");
        const char key[] = {(char)('0' + class->key), '\0'};
        fm_text_append_json(out, class->key == FM_NO_KEY ? NULL : key);
        g_string_append_printf(out, ", \"labeled\": %zu}", class->labeled);
    }
}

static void append_annotators(const GArray *annotators, GString *out)
{
    for (size_t i = 0; i < annotators->len; i++) {
        const FmAnnotator *annotator = &g_array_index(annotators, FmAnnotator, i);
        g_string_append_printf(out, "%s{\"name\": ", i ? ", " : "");
        fm_text_append_json(out, annotator->name);
        g_string_append_printf(out,
                               ", \"labeled\": %zu, \"seconds_per_answer\": ", annotator->labeled);
        if (annotator->seconds_per_answer > 0)
            g_string_append_printf(out, "%.3f", annotator->seconds_per_answer);
        else
            g_string_append(out, "null");
        g_string_append_printf(out, ", \"compared\": %zu, \"agreed\": %zu}", annotator->compared,
                               annotator->agreed);
    }
}

void cli_status_as_json(const CliStatus *status, GString *out)
{
    const FmPool *pool = fm_session_pool(status->session);
    const FmMethod *method = fm_session_method(status->session);
    const FmTotals totals = fm_labels_totals(status->labels);
    g_string_append_printf(out,
                           "{\"items\": %zu, \"sources\": %zu, \"labeled\": %zu, \"skipped\": %zu, "
                           "\"unusable\": %zu, \"mixed\": %zu, \"conflicts\": %zu, \"features\": ",
                           fm_pool_size(pool), fm_pool_source_count(pool), totals.labeled,
                           totals.skipped, totals.unusable, totals.mixed, status->conflicts);
    fm_text_append_json(out, fm_session_extractor(status->session));
    g_string_append_printf(out, ", \"learner\": \"%s\", \"selector\": \"%s\", \"classes\": [",
                           method->learner, method->selector);
    append_classes(status->labels, out);
    g_string_append(out, "], \"annotators\": [");
    append_annotators(status->annotators, out);
    g_string_append(out, "], \"audit\": ");
    const bool known = status->audit && !isnan(status->audit->assessment->accuracy.value);
    g_string_append(out, known ? "{" : "null");
    if (known)
        cli_append_accuracy_members(status->audit->assessment, out);
    g_string_append(out, known ? "}}\n" : "}\n");
}
