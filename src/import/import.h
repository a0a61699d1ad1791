/* Takes labels into a session: from a table, a map, class folders or another session. */
#pragma once

#include "import/label_file.h"

typedef struct {
    const char *who; /* the annotator of rows that name none */
    bool force;      /* no row is passed over unless its origin is predicted */
    FmFieldChoice fields;
    const char *const *ignored; /* classes to leave out, NULL-terminated; or NULL */
} FmImportOptions;

typedef struct {
    FmImportCounts logged;
    FmRowCounts rows; /* all 0 for a session of the same cut */
} FmImportReport;

/* Opens the session, imports `path` as one step, and returns the session. */
FmSession *fm_import(const char *session_path, const char *path, const FmImportOptions *options,
                     FmImportReport *report, const FmReporter *reporter, GError **error);
