/* When did the terminal get a picture? Over SSH that can be long after it was written. So a request
 * for a status report follows it. The report comes back in line with the keys: those before it were
 * pressed too early, whatever the delay. A terminal that gives no reports is taken to be quick.
 *
 * tmux and GNU screen would answer themselves, so the request is passed through them. They can drop
 * it, as tmux does while a redraw is pending, and it is then sent again. All reports look alike: a
 * picture has arrived once there are more of them than there were requests before it. */
#pragma once

#include "tui/term/keyboard.h"

typedef enum {
    TUI_ROUTE_DIRECT,
    TUI_ROUTE_TMUX,
    TUI_ROUTE_SCREEN,
} TuiRoute;

typedef struct {
    TuiRoute route;
    bool given;            /* by this terminal */
    unsigned owed;         /* requests without a report */
    unsigned needed;       /* reports until the latest picture is known to have arrived */
    int64_t sent_at;       /* that picture */
    int64_t came_at;       /* its receipt */
    int64_t asked_at;      /* the latest request */
    int64_t fastest_reply; /* the shortest round trip; 0 before the first */
} TuiReceipts;

TuiReceipts tui_receipts_new(void);

/* Asks for a receipt for all that has been written. */
void tui_receipt_ask(TuiReceipts *receipts);

/* Asks again if the receipt is overdue. Returns when to call next, or G_MAXINT64. `typing` says
 * that a key has just come, which shows that a report would come here and not to another window. */
int64_t tui_receipt_retry(TuiReceipts *receipts, bool typing);

/* Takes in the arrival, if it is a receipt that was owed. */
bool tui_receipt_hear(TuiReceipts *receipts, const TuiArrival *arrival);

/* When the terminal had the latest picture. Until it says so, this is the time at which it is taken
 * to have stopped giving reports. */
int64_t tui_receipts_complete_at(const TuiReceipts *receipts);

/* Until when a report that is owed is worth waiting for. */
int64_t tui_receipts_expected_until(const TuiReceipts *receipts);
