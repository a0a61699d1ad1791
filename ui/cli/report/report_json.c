/* The output of report --json. */
#include "base/text.h"
#include "cli/report/report.h"

#include <math.h>

/* Appends `before`, and then the number or null. */
static void append_number(const char *before, double value, GString *out)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, before);
    g_string_append(out,
                    isfinite(value) ? g_ascii_formatd(text, sizeof text, "%.10g", value) : "null");
}

static void append_estimate(const char *key, const char *interval_key, FmEstimate e, GString *out)
{
    g_string_append_printf(out, ", \"%s\": ", key);
    append_number("", e.value, out);
    g_string_append_printf(out, ", \"%s\": ", interval_key);
    append_number(isnan(e.low) ? "" : "[", e.low, out);
    if (!isnan(e.low)) {
        append_number(", ", e.high, out);
        g_string_append_c(out, ']');
    }
}

void cli_append_accuracy_members(const FmAssessment *a, GString *out)
{
    g_string_append_printf(out,
                           "\"answered\": %zu, \"correct\": %zu, \"passed\": %zu, "
                           "\"by_page\": %zu, \"labels_since\": %zu",
                           a->answered, a->correct, a->passed, a->by_page, a->labels_since);
    append_estimate("accuracy", "interval", a->accuracy, out);
    g_string_append(out, ", \"confusion\": [");
    const size_t *count = a->confusion;
    for (size_t row = 0; row < a->classes; row++) {
        g_string_append(out, row ? ", [" : "[");
        for (size_t column = 0; column <= a->classes; column++)
            g_string_append_printf(out, "%s%zu", column ? ", " : "", *count++);
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, ']');
}

void cli_report_as_json(const CliReport *report, GString *out)
{
    const FmAssessment *a = report->assessment;
    const double target = fm_session_target(report->population->session);
    g_string_append_printf(out, "{\"reference\": \"%s\", \"unit\": \"%s\", \"size\": %.0f, ",
                           report->truth ? "truth" : "audit",
                           report->population->of_pixels ? "pixel" : "item", a->size);
    cli_append_accuracy_members(a, out);
    append_number(", \"target\": ", target > 0 ? target : NAN, out);
    g_string_append_printf(out, ", \"on_labels\": %zu, \"correct_on_labels\": %zu, \"classes\": [",
                           a->on_labels, a->correct_on_labels);
    for (const FmClassAssessment *row = a->per_class; row < a->per_class + a->classes; row++) {
        append_number(row > a->per_class ? ", {\"id\": " : "{\"id\": ",
                      row->id < 0 ? NAN : (double)row->id, out);
        g_string_append(out, ", \"name\": ");
        fm_text_append_json(out, row->name);
        append_estimate("users_accuracy", "users_interval", row->users, out);
        append_estimate("producers_accuracy", "producers_interval", row->producers, out);
        append_number(", \"mapped_share\": ", row->mapped_share, out);
        append_estimate("share", "share_interval", row->share, out);
        append_number(", \"mapped_hectares\": ", row->mapped_hectares, out);
        append_estimate("hectares", "hectares_interval", row->hectares, out);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]}\n");
}
