/* The report's words and figures, and their layout for a terminal. */
#include "base/text.h"
#include "cli/report/report.h"

#include <math.h>

enum {
    LINE_WIDTH = 80
};

static CliFigure figure(bool known, const char *format, ...) G_GNUC_PRINTF(2, 3);
static CliFigure figure(bool known, const char *format, ...)
{
    CliFigure result = {"-"};
    va_list arguments;
    va_start(arguments, format);
    if (known)
        g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

CliFigure cli_percent(double share)
{
    return figure(!isnan(share), "%.1f%%", 100 * share);
}

/* Rounded outwards, so that it never claims a target that was just missed. */
CliFigure cli_percent_interval(FmEstimate e)
{
    return figure(!isnan(e.low), "%.1f to %.1f%%", floor(1000 * e.low) / 10,
                  ceil(1000 * e.high) / 10);
}

static CliFigure hectares(double area)
{
    return area >= 100 || area == 0 ? figure(true, "%s", fm_text_count((size_t)llround(area)).text)
                                    : figure(!isnan(area), "%.*f",
                                             area < 1    ? 3
                                             : area < 10 ? 2
                                                         : 1,
                                             area);
}

void cli_report_row(const CliReport *report, const FmClassAssessment *row,
                    CliFigure cells[CLI_REPORT_COLUMNS])
{
    const bool on_map = report->population->hectares != NULL;
    const CliFigure headings[] = {{"user's"},
                                  {"95% interval"},
                                  {"producer's"},
                                  {"95% interval"},
                                  figure(true, "mapped%s", on_map ? " ha" : ""),
                                  figure(true, "adjusted%s", on_map ? " ha" : ""),
                                  {"95% interval"}};
    memcpy(cells, headings, sizeof headings);
    if (!row)
        return;
    cells[0] = cli_percent(row->users.value);
    cells[1] = cli_percent_interval(row->users);
    cells[2] = cli_percent(row->producers.value);
    cells[3] = cli_percent_interval(row->producers);
    cells[4] = on_map ? hectares(row->mapped_hectares) : cli_percent(row->mapped_share);
    cells[5] = on_map ? hectares(row->hectares.value) : cli_percent(row->share.value);
    cells[6] = on_map ? figure(!isnan(row->hectares.low), "%s to %s",
                               hectares(row->hectares.low).text, hectares(row->hectares.high).text)
                      : cli_percent_interval(row->share);
}

const char *cli_report_subject(const CliReport *report)
{
    return report->truth && !report->assessment->counts_labels ? "predictions"
           : report->population->of_pixels                     ? "export's pixels"
                                                               : "export's items";
}

#define SAY(...) g_ptr_array_add(lines, g_strdup_printf(__VA_ARGS__))

GPtrArray *cli_report_basis(const CliReport *report)
{
    const FmAssessment *a = report->assessment;
    const bool of_pixels = report->population->of_pixels;
    const double target = fm_session_target(report->population->session);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    if (isnan(a->accuracy.value)) {
        SAY("%s: press %% in 'fieldmark label'.",
            a->answered ? "The audit has not sampled all that would be exported now; its answers "
                          "count again once it has"
                        : "Only an audit, or reference data, can tell");
        return lines;
    }
    if (report->truth)
        SAY("%s of %s %s agree with %s.", fm_text_count(a->correct).text,
            fm_text_count(a->answered).text, of_pixels ? "pixels" : "items", report->truth);
    else
        SAY("In a random sample stratified by class, %s of %s %s were predicted right.",
            fm_text_count(a->correct).text, fm_text_count(a->answered).text,
            of_pixels ? "points" : "items");
    if (a->on_labels && a->counts_labels)
        SAY("Outside what a person labeled, %s agree.",
            cli_percent((double)(a->correct - a->correct_on_labels) /
                        (double)(a->answered - a->on_labels))
                .text);
    else if (a->on_labels)
        SAY("Left out, because a person labeled them: %s, of which %s agree.",
            fm_text_count(a->on_labels).text, fm_text_count(a->correct_on_labels).text);
    if (report->truth && !isnan(a->accuracy.low))
        SAY("The intervals hold only if the reference data are a random sample.");
    if (!report->truth && !of_pixels)
        SAY("The %s labels that a person gave count as right.",
            fm_text_count((size_t)report->population->known_size).text);
    if (a->by_page)
        SAY("Checked by the page, with the prediction in sight, and so not blind: %s.",
            fm_text_count(a->by_page).text);
    if (a->passed)
        SAY("Skipped or unusable, and not scored: %s more.", fm_text_count(a->passed).text);
    if (a->labels_since)
        SAY("Labels given since, which the figures allow for: %s.",
            fm_text_count(a->labels_since).text);
    if (target > 0 && !isnan(a->accuracy.low))
        SAY("The target of %g%% is %s.", 100 * target,
            a->accuracy.low >= target ? "proven" : "not proven");
    return lines;
}

void cli_append_name(const char *name, size_t width, GString *out)
{
    g_autofree char *printable = fm_text_printable(name);
    g_string_append_printf(out, "%s%*s", printable,
                           (int)(width - MIN(fm_text_width(printable), width)), "");
}

void cli_append_accuracy(const CliReport *report, GString *out)
{
    const FmEstimate accuracy = report->assessment->accuracy;
    g_string_append_printf(out, "%s: %s",
                           isnan(accuracy.value) || report->truth ? "accuracy" : "audit",
                           isnan(accuracy.value) ? "unknown" : cli_percent(accuracy.value).text);
    if (!isnan(accuracy.value))
        g_string_append_printf(out, " of the %s are right", cli_report_subject(report));
    if (!isnan(accuracy.low))
        g_string_append_printf(out, " (95%% interval %s)", cli_percent_interval(accuracy).text);
    g_autoptr(GPtrArray) lines = cli_report_basis(report);
    for (size_t i = 0; i < lines->len; i++) {
        g_string_append_c(out, '\n');
        cli_append_name(lines->pdata[i], 0, out);
    }
    g_string_append_c(out, '\n');
}

static size_t name_width(const FmAssessment *a)
{
    size_t width = strlen("reference");
    for (size_t i = 0; i < a->classes; i++)
        width = MAX(width, MIN(fm_text_width(a->per_class[i].name), CLI_NAME_WIDTH));
    return width;
}

/* As a table where that fits the line, else as a list of the cells that are not 0. */
void cli_append_confusion(const FmAssessment *a, GString *out)
{
    const int width = MAX((int)log10((double)a->answered) + 1, 4), names = (int)name_width(a);
    const bool fits = names + 3 + ((int)a->classes + 1) * (width + 1) <= LINE_WIDTH;
    g_string_append_printf(out, fits ? "\n   %-*s predicted\n   %-*s" : "\n%-*s predicted", names,
                           fits ? "" : "reference", names, "reference");
    for (size_t column = 0; fits && column <= a->classes; column++)
        g_string_append_printf(out, " %*s", width,
                               column < a->classes ? (char[]){(char)('a' + column), 0} : "none");
    for (size_t cell = 0; cell < a->classes * (a->classes + 1); cell++) {
        const size_t row = cell / (a->classes + 1), column = cell % (a->classes + 1);
        if (fits ? column == 0 : a->confusion[cell] > 0) {
            g_string_append_printf(out, fits ? "\n%c  " : "\n", (char)('a' + row));
            cli_append_name(a->per_class[row].name, (size_t)names + !fits, out);
        }
        if (!fits && a->confusion[cell])
            cli_append_name(column < a->classes ? a->per_class[column].name : "-", name_width(a),
                            out);
        if (fits || a->confusion[cell])
            g_string_append_printf(out, " %*zu", width, a->confusion[cell]);
    }
    g_string_append_c(out, '\n');
}

static void append_table(const CliReport *report, const char *title, size_t first, size_t end,
                         GString *out)
{
    const FmAssessment *a = report->assessment;
    for (size_t line = 0; line <= a->classes; line++) {
        CliFigure cells[CLI_REPORT_COLUMNS];
        cli_report_row(report, line ? &a->per_class[line - 1] : NULL, cells);
        g_string_append_c(out, '\n');
        cli_append_name(line ? a->per_class[line - 1].name : title, name_width(a), out);
        for (size_t i = first; i < end; i++)
            if (!isnan(a->accuracy.low) || !cli_is_interval(i))
                g_string_append_printf(out, " %*s",
                                       i == 6            ? 22
                                       : i % 2 || i == 4 ? 15
                                                         : 10,
                                       cells[i].text);
    }
    g_string_append_c(out, '\n');
}

void cli_report_as_text(const CliReport *report, GString *out)
{
    const bool known = !isnan(report->assessment->accuracy.value);
    cli_append_accuracy(report, out);
    if (known)
        append_table(report, "accuracy", 0, 4, out);
    append_table(report, report->population->of_pixels ? "area" : "share", 4, known ? 7 : 5, out);
    if (known)
        cli_append_confusion(report->assessment, out);
}
