/* The rule that only a picture that has been seen can be labeled: a key must come at least
 * TUI_MIN_VIEWING_TIME after the terminal has the picture. Only seen_guard.c writes the times. */
#pragma once

#include "tui/term/acknowledgement.h"

enum {
    TUI_MIN_VIEWING_TIME = 100 * G_TIME_SPAN_MILLISECOND
};

typedef struct {
    TuiAcks acks;
    int64_t shown_at; /* when the picture was sent; 0 while it is not up */
    bool seen;        /* a key has been allowed since tui_seen_reset */
} TuiSeenGuard;

/* Another item is about to be shown. */
void tui_seen_reset(TuiSeenGuard *guard);

/* The picture has changed, so its viewing time starts again with the next frame. */
void tui_seen_restart(TuiSeenGuard *guard);

/* Call after each frame, with whether all that an answer would be about is on the terminal. */
void tui_seen_frame(TuiSeenGuard *guard, bool visible);

/* Whether a key that was pressed at `time` can be an answer to the picture. */
bool tui_seen_allows(TuiSeenGuard *guard, int64_t time);
