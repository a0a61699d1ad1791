/* Takes labels into a session: from a table, a map, class folders or another session. */
#pragma once

#include "import/label_file.h"

typedef struct {
    FmImportCounts logged;
    FmRowCounts rows; /* all 0 for another session */
} FmImportReport;

/* Opens the session, imports `path` as one step, and returns the session. `who` is the annotator of
 * rows that name none. With `force`, no row is passed over unless its origin is predicted. */
FmSession *fm_import(const char *session_path, const char *who, const char *path, bool force,
                     FmImportReport *report, const FmReporter *reporter, GError **error);
