#include "tui/term/receipt.h"

#include "tui/term/terminal.h"
#include "tui/term/tmux.h"

#define ASK_STATUS "\033[5n"
#define STATUS_GOOD "0n"

enum {
    TMUX_RETRY = 100 * G_TIME_SPAN_MILLISECOND,
    USUAL_RETRY = G_TIME_SPAN_SECOND,
    FIRST_REPLY_PATIENCE = 500 * G_TIME_SPAN_MILLISECOND,
    REPLY_PATIENCE = 5 * G_TIME_SPAN_SECOND,
    SILENT_AFTER = 30 * G_TIME_SPAN_SECOND,
};

TuiReceipts tui_receipts_new(void)
{
    if (tui_tmux_can_relay())
        return (TuiReceipts){.route = TUI_ROUTE_TMUX};
    const bool screen = g_getenv("STY") && !g_getenv("TMUX") && g_getenv("TERM") &&
                        g_str_has_prefix(g_getenv("TERM"), "screen");
    return (TuiReceipts){.route = screen ? TUI_ROUTE_SCREEN : TUI_ROUTE_DIRECT};
}

static void send_request(TuiReceipts *receipts)
{
    static const char *const requests[] = {
        [TUI_ROUTE_DIRECT] = ASK_STATUS,
        [TUI_ROUTE_TMUX] = "\033Ptmux;\033" ASK_STATUS "\033\\",
        [TUI_ROUTE_SCREEN] = "\033P" ASK_STATUS "\033\\",
    };
    if (receipts->route == TUI_ROUTE_TMUX && !tui_tmux_prepare_passthrough()) {
        receipts->needed = 0; /* nobody is typing here, so no key is ahead of the picture */
        return;
    }
    tui_terminal_send(requests[receipts->route]);
    receipts->owed++;
    receipts->asked_at = g_get_monotonic_time();
}

void tui_receipt_ask(TuiReceipts *receipts)
{
    const int64_t now = g_get_monotonic_time();
    if (receipts->needed > 0 && now >= receipts->sent_at + SILENT_AFTER)
        *receipts = (TuiReceipts){.route = receipts->route};
    if (receipts->needed == 0 && now >= tui_receipts_expected_until(receipts))
        receipts->owed = 0;
    receipts->needed = receipts->owed + 1;
    receipts->sent_at = now;
    send_request(receipts);
}

int64_t tui_receipt_retry(TuiReceipts *receipts, bool typing)
{
    const bool tmux = receipts->route == TUI_ROUTE_TMUX;
    const int64_t now = g_get_monotonic_time();
    if (receipts->needed == 0 || !(tmux || typing) || now >= receipts->sent_at + SILENT_AFTER)
        return G_MAXINT64;
    const int64_t backoff = MIN(receipts->asked_at - receipts->sent_at, USUAL_RETRY);
    const int64_t due = receipts->asked_at + MAX(tmux ? TMUX_RETRY : USUAL_RETRY, backoff) +
                        2 * receipts->fastest_reply;
    if (now >= due)
        send_request(receipts);
    return due;
}

bool tui_receipt_hear(TuiReceipts *receipts, const TuiArrival *arrival)
{
    if (receipts->owed == 0 || arrival->input.kind != TUI_INPUT_CONTROL ||
        !g_str_equal(arrival->text, STATUS_GOOD))
        return false;
    receipts->owed--;
    receipts->given = true;
    if (receipts->needed > 0 && --receipts->needed == 0) {
        const int64_t took = MAX(arrival->time - receipts->sent_at, 1);
        receipts->came_at = arrival->time;
        if (!receipts->fastest_reply || took < receipts->fastest_reply)
            receipts->fastest_reply = took;
    }
    return true;
}

int64_t tui_receipts_complete_at(const TuiReceipts *receipts)
{
    return receipts->given && receipts->needed > 0 ? receipts->sent_at + SILENT_AFTER
                                                   : receipts->came_at;
}

int64_t tui_receipts_expected_until(const TuiReceipts *receipts)
{
    if (!receipts->given)
        return receipts->asked_at + FIRST_REPLY_PATIENCE;
    const int64_t took = receipts->came_at - receipts->sent_at;
    return receipts->asked_at + (receipts->needed > 0 || took < 0 ? REPLY_PATIENCE : 2 * took);
}
