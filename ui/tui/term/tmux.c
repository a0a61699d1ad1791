#include "tui/term/tmux.h"

#include <stdio.h>
#include <unistd.h>

static const GSpawnFlags spawn_flags =
    G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;

/* What tmux prints for a command about this pane; empty if it fails. */
static char *run(const char *command, const char *arguments)
{
    const char *pane = g_getenv("TMUX_PANE");
    g_autofree char *line =
        g_strjoin(" ", "tmux", command, "-t", pane ? pane : "", arguments, NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", 0);
    char *output = NULL;
    g_spawn_sync(NULL, argv, NULL, spawn_flags, NULL, NULL, &output, NULL, NULL, NULL);
    return output ? g_strstrip(output) : g_strdup("");
}

TuiTmuxClient tui_tmux_client(void)
{
    g_autofree char *line = run(
        "display-message", "-p #{client_termtype}|#{client_termfeatures}|#{client_pid},"
                           "#{client_discarded},#{window_active_clients},#{window_visible_layout}");
    g_auto(GStrv) fields = g_strsplit(line, "|", 3);
    TuiTmuxClient client = {0};
    if (g_strv_length(fields) == 3) {
        g_strlcpy(client.terminal, fields[0], sizeof client.terminal);
        g_strlcpy(client.features, fields[1], sizeof client.features);
        g_strlcpy(client.state, fields[2], sizeof client.state);
    }
    return client;
}

void tui_tmux_append_wrapped(GString *out, const char *sequence, size_t size)
{
    g_string_append(out, "\033Ptmux;");
    for (size_t i = 0; i < size; i++) {
        if (sequence[i] == '\033')
            g_string_append_c(out, '\033');
        g_string_append_c(out, sequence[i]);
    }
    g_string_append(out, "\033\\");
}

void tui_tmux_pass_through(const char *sequence)
{
    g_autoptr(GString) out = g_string_new(NULL);
    tui_tmux_append_wrapped(out, sequence, strlen(sequence));
    dprintf(STDOUT_FILENO, "%s", out->str);
}

bool tui_tmux_can_relay(void)
{
    if (!g_getenv("TMUX"))
        return false;
    /* A reply starts with ESC [, which tmux reads as Alt-[ and would run a binding for. */
    g_autofree char *pane = run("display-message", "-p #{pane_tty} ; list-keys -T root M-[");
    return g_strcmp0(pane, ttyname(STDIN_FILENO)) == 0;
}

/* The shell waits on a pipe that is left open, so it acts however this program ends. */
static void allow_passthrough(void)
{
    static bool watched;
    g_auto(GStrv) argv = g_strsplit(
        "sh -c read line; tmux set-option -pu -t \"$TMUX_PANE\" allow-passthrough", " ", 3);
    int pipe_end;
    watched = watched ||
              g_spawn_async_with_pipes(NULL, argv, NULL, spawn_flags | G_SPAWN_DO_NOT_REAP_CHILD,
                                       NULL, NULL, NULL, &pipe_end, NULL, NULL, NULL);
    if (watched)
        g_free(run("set-option", "-p allow-passthrough on"));
}

void tui_tmux_allow_all_passthrough(void)
{
    allow_passthrough();
    g_free(run("set-option", "-p allow-passthrough all"));
}

bool tui_tmux_prepare_passthrough(void)
{
    g_autofree char *state =
        run("display-message", "-p #{?window_active_clients,1,0}#{pane_active}"
                               "#{pane_in_mode}#{pane_synchronized}:#{allow-passthrough}");
    if (!g_str_has_prefix(state, "1100:"))
        return false;
    /* tmux 3.3 prints 0, later ones off. Earlier ones have no such option, and always allow it. */
    if (g_str_has_suffix(state, ":0") || g_str_has_suffix(state, ":off"))
        allow_passthrough();
    return true;
}
