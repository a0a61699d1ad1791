#include "tui/views/seen_guard.h"

void tui_seen_reset(TuiSeenGuard *guard)
{
    tui_seen_restart(guard);
    guard->seen = false;
}

void tui_seen_restart(TuiSeenGuard *guard)
{
    guard->shown_at = 0;
}

void tui_seen_frame(TuiSeenGuard *guard, bool visible)
{
    if (!visible) {
        tui_seen_restart(guard);
    } else if (!guard->shown_at) {
        guard->shown_at = g_get_monotonic_time();
        tui_acks_request(&guard->acks);
    }
}

bool tui_seen_allows(TuiSeenGuard *guard, int64_t time)
{
    const int64_t up_since = MAX(guard->shown_at, tui_acks_complete_at(&guard->acks));
    const bool allowed = guard->shown_at && time >= up_since + TUI_MIN_VIEWING_TIME;
    guard->seen |= allowed;
    return allowed;
}
