/* Rows that say when they were answered, held against the answers in force. */
#pragma once

#include "import/labels.h"

/* Drops the rows that a later answer or class name has replaced, as in an old export, and returns
 * their number. A row that has the annotator and time of the answer in force but another class was
 * edited after its export: it loses both, and so becomes a new answer by whoever imports it. */
size_t fm_dates_reconcile(FmLabels *labels, const FmLedger *ledger);
