/* Turns orders into prints (the terminal's bytes) on other threads, so that no key waits for a
 * decoder. One thread makes what is wanted now. Another, with a reader of its own and at a low
 * priority, makes what may be wanted next; so a guess never stands in the way. */
#pragma once

#include "tui/picture/shot.h"

typedef struct TuiDarkroom TuiDarkroom;

typedef enum {
    TUI_WANTED_NOW,
    TUI_WANTED_SOON,
    TUI_URGENCIES,
} TuiUrgency;

TuiDarkroom *tui_darkroom_new(const FmPool *pool);
void tui_darkroom_free(TuiDarkroom *room);

/* Has the print made, unless it exists, and then calls tui_wake. Orders are taken in turn. */
void tui_darkroom_order(TuiDarkroom *room, GBytes *order, TuiUrgency urgency);

/* Drops the orders that have not been started, and stops a scene that has. If that is ordered
 * again, it goes on where it stopped. */
void tui_darkroom_cancel(TuiDarkroom *room, TuiUrgency urgency);

/* A new reference to the print, or NULL if it is not ready. */
GBytes *tui_darkroom_print(TuiDarkroom *room, GBytes *order);

/* Why the print could not be made, as a string; or NULL. */
GBytes *tui_darkroom_failure(TuiDarkroom *room, GBytes *order);

/* Lets what failed be tried again. */
void tui_darkroom_forgive(TuiDarkroom *room);
