/* When did the terminal get a picture? Over SSH that can be long after it was written. So a request
 * for a status report follows it. The report comes back in line with the keys: those before it were
 * pressed too early, whatever the delay. A terminal that gives no reports is taken to be quick. */
#pragma once

#include "tui/term/keyboard.h"

/* Starts as zeros. */
typedef struct {
    bool given; /* by this terminal */
    unsigned owed;
    int64_t asked_at, came_at; /* the latest of each */
} TuiReceipts;

/* Asks for a receipt for all that has been written. */
void tui_receipt_ask(TuiReceipts *receipts);

/* Takes in the arrival, if it is a receipt that was owed. */
bool tui_receipt_hear(TuiReceipts *receipts, const TuiArrival *arrival);

/* When the terminal had all that receipts were asked for. While it owes one, this is the time at
 * which that counts as lost. */
int64_t tui_receipts_complete_at(const TuiReceipts *receipts);
