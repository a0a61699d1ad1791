/* What the tmux server that this program runs in can tell and do. */
#pragma once

#include <stdbool.h>

/* tmux takes 24-bit colour from us in any case, but may pass it on as the nearest of 256. */
bool tui_tmux_loses_colour(void);

/* Whether standard input is a pane of tmux that a terminal's replies can reach. */
bool tui_tmux_can_relay(void);

/* Whether a reply from the terminal would come to this pane now: tmux takes it for keys, and gives
 * those to the active pane. If so, passthrough is allowed for the pane until the program ends. */
bool tui_tmux_prepare_passthrough(void);
