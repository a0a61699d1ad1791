/* What the main loop sleeps on: other threads, and signals. One per process. */
#pragma once

#include "base/error.h"

/* Takes over the signals that end, stop, continue or resize the program. `rescue` runs in the
 * handler of a crash, before the process dies. */
bool tui_wake_start(void (*rescue)(void), GError **error);
void tui_wake_stop(void);

/* Ends the current or the next sleep. Any thread may call it. */
void tui_wake(void);

/* Sleeps until woken, or until g_get_monotonic_time reaches `deadline`. */
void tui_wake_sleep(int64_t deadline);

/* Whether SIGWINCH, SIGTSTP or SIGCONT came since this was last asked. */
bool tui_wake_take_signal(int number);

/* The signal that asked the program to end, or 0. */
int tui_wake_ending_signal(void);

/* Stops the job, as Ctrl-Z does, and returns when it is continued. */
void tui_wake_stop_job(void);
