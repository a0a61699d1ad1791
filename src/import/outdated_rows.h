/* Tells what is new in a label file from what an export of the session put there. */
#pragma once

#include "import/label_file.h"

/* Counts of rows. */
typedef struct {
    size_t outdated;   /* passed over: the session has changed or removed that answer since */
    size_t unmarked;   /* passed over: predictions, as far as a file without origins shows */
    size_t edited;     /* taken: predictions whose class a person has changed */
    size_t renamed;    /* taken under the name that their class has now */
    size_t unchecked;  /* passed over: predictions without a class_id to show an edit */
    size_t unverified; /* taken, though they would be predictions if the file were an export */
} FmReconciled;

/* Leaves in labels->rows what the session should log. With `force`, no row is passed over unless
 * its origin is predicted. Fails if a prediction was edited and the file does not show which. */
bool fm_reconcile(FmLabelFile *labels, const FmSession *session, bool force, FmReconciled *counts,
                  GError **error);
