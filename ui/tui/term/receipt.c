#include "tui/term/receipt.h"

#include "tui/term/terminal.h"

#define ASK_STATUS "\033[5n"
#define STATUS_GOOD "0n"

enum {
    LOST_AFTER = 5 * G_TIME_SPAN_SECOND
};

void tui_receipt_ask(TuiReceipts *receipts)
{
    const int64_t now = g_get_monotonic_time();
    if (receipts->owed > 0 && !receipts->given)
        return;
    if (receipts->owed > 0 && now >= receipts->asked_at + LOST_AFTER)
        *receipts = (TuiReceipts){0};
    tui_terminal_send(ASK_STATUS);
    receipts->owed++;
    receipts->asked_at = now;
}

bool tui_receipt_hear(TuiReceipts *receipts, const TuiArrival *arrival)
{
    if (receipts->owed == 0 || arrival->input.kind != TUI_INPUT_CONTROL ||
        !g_str_equal(arrival->text, STATUS_GOOD))
        return false;
    receipts->owed--;
    receipts->given = true;
    receipts->came_at = arrival->time;
    return true;
}

int64_t tui_receipts_complete_at(const TuiReceipts *receipts)
{
    return receipts->given && receipts->owed > 0 ? receipts->asked_at + LOST_AFTER
                                                 : receipts->came_at;
}
