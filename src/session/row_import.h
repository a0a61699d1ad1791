/* Labels from elsewhere. Each import is one step: all or nothing, and one undo. */
#pragma once

#include "session/session.h"

typedef struct {
    uint32_t item;
    const char *class_name; /* NULL for unusable or mixed */
    bool mixed;
    const char *who; /* NULL for the session's annotator */
    int64_t time;    /* milliseconds since 1970; 0 for now */
    uint32_t area;   /* the same for all rows that one polygon, say, has labeled; 0 for any other */

    /* Not logged: these tell what an export wrote from what a person did. */
    int32_t class_id;  /* or -1 */
    float confidence;  /* or -1 */
    bool marked_human; /* the file says that it is no prediction */
    size_t number;     /* of its line or feature */
} FmImportRow;

typedef struct {
    size_t added;           /* answers for items that had none */
    size_t changed;         /* answers that replaced another */
    size_t known;           /* answers that the session had already */
    size_t opinions;        /* answers that were kept as second opinions */
    size_t conflicts;       /* items on which one of those differs */
    size_t unmatched;       /* a colleague's answers for items that are not in this pool */
    size_t new_classes;     /* the last so many in the label state */
    size_t removed;         /* answers that a colleague took away, alone or with their class */
    size_t strikes;         /* a colleague's strike-outs */
    size_t changed_classes; /* classes that a colleague renamed, merged or removed */
} FmImportCounts;

/* Logs rows, at most one per item, and creates the classes that they name. */
bool fm_session_import_rows(FmSession *session, const FmImportRow *rows, size_t count,
                            FmImportCounts *counts, GError **error);

/* Whether the file starts as an SQLite database does, and is no GeoPackage. Ask before any session
 * is open: closing a descriptor of a database drops the process's locks on it. */
bool fm_is_session_file(const char *path);

/* Takes in all that was done in a colleague's session file, matching items by content, and keeping
 * who gave each answer and when. Two sessions that import one another end up alike. */
bool fm_session_merge(FmSession *session, const char *path, FmImportCounts *counts, GError **error);
