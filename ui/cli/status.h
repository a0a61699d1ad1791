/* How a session stands, for people and for programs. */
#pragma once

#include "cli/report/report.h"
#include "session/progress.h"

typedef struct {
    const FmSession *session;
    const FmLabelState *labels;
    const GArray *annotators; /* FmAnnotator */
    size_t conflicts;
    const CliReport *audit; /* NULL if there has been none */
} CliStatus;

void cli_status_as_text(const CliStatus *status, GString *out);
void cli_status_as_json(const CliStatus *status, GString *out);
