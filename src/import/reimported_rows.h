/* Tells what is new in a label file from what an export of the session put there. */
#pragma once

#include "import/label_file.h"

/* Leaves in labels->rows what the session should log. With `force`, no row is passed over unless
 * its origin is predicted. Fails if a prediction was edited and the file does not show which. */
bool fm_drop_outdated_rows(FmLabelFile *labels, const FmSession *session, bool force,
                           GError **error);
