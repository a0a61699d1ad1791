/* How good the export is, for people and for programs. */
#pragma once

#include "assess/assessment.h"

/* By this a page is known as a report. */
#define CLI_REPORT_MARK "<meta name=\"generator\" content=\"fieldmark report\">"

typedef struct {
    const char *path;
    const char *truth; /* or NULL, if it rests on the audit */
    const FmPopulation *population;
    const FmAssessment *assessment;
} CliReport;

/* "87.3%", and "81.0 to 92.1%"; "-" where unknown. Use them in place. */
typedef struct {
    char text[64];
} CliFigure;
CliFigure cli_percent(double share);
CliFigure cli_percent_interval(FmEstimate estimate);

/* The cells of a row of the table of classes, after its name; of its headings if `row` is NULL. */
enum {
    CLI_REPORT_COLUMNS = 7
};
void cli_report_row(const CliReport *report, const FmClassAssessment *row,
                    CliFigure cells[CLI_REPORT_COLUMNS]);

static inline bool cli_is_interval(size_t column)
{
    return column == 1 || column == 3 || column == 6;
}

/* What the accuracy is a share of: "export's pixels". */
const char *cli_report_subject(const CliReport *report);

/* Sentences on what the figures rest on, and on their limits. */
GPtrArray *cli_report_basis(const CliReport *report);

void cli_report_as_text(const CliReport *report, GString *out);
void cli_report_as_json(const CliReport *report, GString *out);
bool cli_report_as_html(const CliReport *report, GString *out, GError **error);

/* The parts that `status` has too. The members of a JSON object come without its braces. */
void cli_append_accuracy(const CliReport *report, GString *out);
void cli_append_confusion(const FmAssessment *assessment, GString *out);
void cli_append_accuracy_members(const FmAssessment *assessment, GString *out);

/* A name in a column of a table. */
enum {
    CLI_NAME_WIDTH = 24
};
void cli_append_name(const char *name, size_t width, GString *out);
