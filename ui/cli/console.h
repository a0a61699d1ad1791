/* Standard error for messages and progress, standard output for results. */
#pragma once

#include "base/error.h"
#include "base/reporter.h"

/* Prints notes and, on a terminal, a bar for work that lasts. */
const FmReporter *cli_reporter(void);

/* One line on standard error, made printable. It replaces the bar. */
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes the bar away. */
void cli_clear_progress(void);

/* Writes a result to standard output, and fails if it did not all arrive. */
bool cli_print(const GString *text, GError **error);
