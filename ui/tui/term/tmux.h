/* What the tmux server that this program runs in can tell and do. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The terminal that is attached, as tmux knows it. The texts are empty if there is none. */
typedef struct {
    char terminal[64];  /* its name and version, as "kitty(0.35.2)" */
    char features[256]; /* as "256,RGB,sixel" */
    char state[64]; /* changes with the client, the layout, the window in sight and lost output */
} TuiTmuxClient;

TuiTmuxClient tui_tmux_client(void);

/* Appends a sequence, wrapped so that tmux passes it through to the terminal. */
void tui_tmux_append_wrapped(GString *out, const char *sequence, size_t size);

/* Sends a short one so. */
void tui_tmux_pass_through(const char *sequence);

/* Allows passthrough until the program ends; from tmux 3.4 on, also while tmux is redrawing. */
void tui_tmux_allow_all_passthrough(void);

/* Whether standard input is a pane of tmux that a terminal's replies can reach. */
bool tui_tmux_can_relay(void);

/* Whether a reply from the terminal would come to this pane now: tmux takes it for keys, and gives
 * those to the active pane. If so, passthrough is allowed for the pane until the program ends. */
bool tui_tmux_prepare_passthrough(void);
