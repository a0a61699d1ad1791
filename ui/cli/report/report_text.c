/* The report's words and figures, and their layout for a terminal. */
#include "base/text.h"
#include "cli/report/report.h"

#include <math.h>

enum {
    LINE_WIDTH = 80
};

const char *cli_percent(double share)
{
    return isnan(share) ? "-" : cli_format("%.1f%%", 100 * share);
}

/* Rounded outwards, so that it never claims a target that was just missed. */
static const char *interval(FmEstimate e)
{
    return isnan(e.low)
               ? "-"
               : cli_format("%.1f to %.1f%%", floor(1000 * e.low) / 10, ceil(1000 * e.high) / 10);
}

static const char *hectares(double area)
{
    if (area >= 100 || area == 0)
        return cli_format("%s", fm_text_count((size_t)llround(area)).text);
    return isnan(area) ? "-" : cli_format("%.*f", 1 + (area < 10) + (area < 1), area);
}

void cli_report_row(const CliReport *report, const FmClassAssessment *row,
                    const char *cells[CLI_REPORT_COLUMNS])
{
    const bool on_map = report->population->on_map;
    const char *(*size)(double) = on_map ? hectares : cli_percent;
    cells[0] = row ? cli_percent(row->users.value) : "user's";
    cells[2] = row ? cli_percent(row->producers.value) : "producer's";
    cells[4] = on_map ? "mapped ha" : "mapped";
    cells[5] = on_map ? "adjusted ha" : "adjusted";
    cells[1] = cells[3] = cells[6] = "95% interval";
    if (row) {
        const FmEstimate area = on_map ? row->hectares : row->share;
        cells[1] = interval(row->users);
        cells[3] = interval(row->producers);
        cells[4] = size(on_map ? row->mapped_hectares : row->mapped_share);
        cells[5] = size(area.value);
        cells[6] = on_map && !isnan(area.low)
                       ? cli_format("%s to %s", size(area.low), size(area.high))
                       : interval(area);
    }
    if (isnan(report->assessment->accuracy.low))
        cells[1] = cells[3] = cells[6] = "";
}

const char *cli_padded(const char *name, size_t width)
{
    g_autofree char *printable = fm_text_printable(name);
    return cli_format("%s%*s", printable, (int)(width - MIN(fm_text_width(printable), width)), "");
}

static void add_count(GString *out, const char *what, size_t count)
{
    if (count > 0)
        g_string_append_printf(out, "%s: %s.\n", what, fm_text_count(count).text);
}

const char *cli_report_summary(const CliReport *report)
{
    const FmAssessment *a = report->assessment;
    const FmPopulation *p = report->population;
    if (isnan(a->accuracy.value))
        return cli_format(
            "\n%s: press %% in 'fieldmark label'.\n",
            a->answered ? "The audit has not sampled all that would be exported now; its answers "
                          "count again once it has"
                        : "Only an audit, or reference data, can tell");
    const char *units = p->of_pixels ? "pixels" : "items";
    const char *counts =
        cli_format("%s of %s", fm_text_count(a->correct).text, fm_text_count(a->answered).text);
    const bool has_interval = !isnan(a->accuracy.low);
    GString *out = g_string_new(NULL);
    g_string_printf(out, " of the %s are right%s\n",
                    report->truth && !a->counts_labels ? "predictions"
                                                       : cli_format("export's %s", units),
                    has_interval ? cli_format(" (95%% interval %s)", interval(a->accuracy)) : "");
    if (report->truth)
        g_string_append_printf(out, "%s %s agree with %s.\n", counts, units,
                               cli_padded(report->truth, 0));
    else
        g_string_append_printf(
            out, "In a random sample stratified by class, %s %s were predicted right.\n", counts,
            p->of_pixels ? "points" : "items");
    if (a->on_labels && a->counts_labels && a->on_labels < a->answered)
        g_string_append_printf(out, "Outside what a person labeled, %s agree.\n",
                               cli_percent((double)(a->correct - a->correct_on_labels) /
                                           (double)(a->answered - a->on_labels)));
    else if (a->on_labels && !a->counts_labels)
        g_string_append_printf(
            out, "Left out, because a person labeled them: %s, of which %s agree.\n",
            fm_text_count(a->on_labels).text, fm_text_count(a->correct_on_labels).text);
    if (report->truth)
        g_string_append(
            out, has_interval
                     ? "The intervals and the adjusted areas hold only for a random sample.\n"
                     : "The areas are adjusted only where the reference data lie.\n");
    add_count(out, "Labels that a person gave, which count as right",
              report->truth ? 0 : (size_t)p->known_size);
    add_count(out, "Checked by the page, with the prediction in sight, and so not blind",
              a->by_page);
    add_count(out,
              report->truth ? "Left out, as unusable, nodata or on no item"
                            : "Skipped or unusable, and not scored",
              a->passed);
    add_count(out, "Labels given since, which the figures allow for", a->labels_since);
    const double target = fm_session_target(p->session);
    if (target > 0 && has_interval)
        g_string_append_printf(
            out, "The target of %g%% is %s.\n", 100 * target,
            a->accuracy.proven >= target ? "proven"
            : a->accuracy.low < target
                ? "not proven"
                : "not proven yet: a proof allows for stopping the audit at a lucky moment");
    return cli_keep(g_string_free(out, false));
}

/* As a table where that fits the line, else as a list of the cells that are not 0. */
static void append_confusion(const FmAssessment *a, int names, GString *out)
{
    const int width = MAX((int)log10((double)a->answered) + 1, 4);
    const size_t columns = a->classes + 1;
    if (names + 3 + (int)columns * (width + 1) > LINE_WIDTH) {
        g_string_append_printf(out, "\n%-*s predicted\n", names, "reference");
        for (size_t cell = 0; cell < a->classes * columns; cell++)
            if (a->confusion[cell])
                g_string_append_printf(
                    out, "%s %s %*zu\n",
                    cli_padded(a->per_class[cell / columns].name, (size_t)names),
                    cli_padded((cell + 1) % columns ? a->per_class[cell % columns].name : "-",
                               (size_t)names),
                    width, a->confusion[cell]);
        return;
    }
    g_string_append_printf(out, "\n   %-*s predicted\n   %-*s", names, "", names, "reference");
    for (size_t column = 0; column < a->classes; column++)
        g_string_append_printf(out, " %*c", width, 'a' + (int)column);
    g_string_append_printf(out, " %*s", width, "none");
    for (size_t row = 0; row < a->classes; row++) {
        g_string_append_printf(out, "\n%c  %s", 'a' + (int)row,
                               cli_padded(a->per_class[row].name, (size_t)names));
        for (size_t column = 0; column < columns; column++)
            g_string_append_printf(out, " %*zu", width, a->confusion[row * columns + column]);
    }
    g_string_append_c(out, '\n');
}

static void append_table(const CliReport *report, const char *title, size_t names, size_t first,
                         size_t end, GString *out)
{
    static const int widths[CLI_REPORT_COLUMNS] = {11, 16, 11, 16, 16, 16, 23};
    const FmAssessment *a = report->assessment;
    for (size_t line = 0; line <= a->classes; line++) {
        const char *cells[CLI_REPORT_COLUMNS];
        cli_report_row(report, line ? &a->per_class[line - 1] : NULL, cells);
        g_string_append_printf(out, "\n%s",
                               cli_padded(line ? a->per_class[line - 1].name : title, names));
        for (size_t i = first; i < end; i++)
            g_string_append_printf(out, "%*s", *cells[i] ? widths[i] : 0, cells[i]);
    }
    g_string_append_c(out, '\n');
}

void cli_report_as_text(const CliReport *report, bool by_class, GString *out)
{
    const FmAssessment *a = report->assessment;
    const bool known = !isnan(a->accuracy.value);
    size_t names = strlen("reference");
    for (size_t i = 0; i < a->classes; i++)
        names = MAX(names, MIN(fm_text_width(a->per_class[i].name), CLI_NAME_WIDTH));
    g_string_append_printf(out, "%s: %s%s", known && !report->truth ? "audit" : "accuracy",
                           known ? cli_percent(a->accuracy.value) : "unknown",
                           cli_report_summary(report));
    if (by_class && known)
        append_table(report, "accuracy", names, 0, 4, out);
    if (by_class)
        append_table(report, report->population->of_pixels ? "area" : "share", names, 4,
                     known ? 7 : 5, out);
    if (known)
        append_confusion(a, (int)names, out);
}
