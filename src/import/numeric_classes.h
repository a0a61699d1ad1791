/* Whole numbers, as spreadsheets and data frames spell them again. */
#pragma once

#include "import/label_file.h"

/* Takes 7, 007 and 7.0. */
bool fm_numbers_read(const char *text, uint64_t *value);

/* Gives a class that the label state lacks, such as 7.0 or 3, the name of the one class that it has
 * of that number: 7 or 03. The rows then borrow that name. */
void fm_numbers_restore_classes(FmLabelFile *labels, const FmLabelState *state);
