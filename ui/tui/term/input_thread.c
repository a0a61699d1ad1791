#include "tui/term/input_thread.h"

#include "tui/term/wakeup.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    ESCAPE_DELAY_MS = 40
};

struct TuiKeyboard {
    GThread *thread;
    GAsyncQueue *arrivals;
    int stop;     /* an eventfd */
    int64_t time; /* of the bytes that are being parsed */
    atomic_bool hung_up;
};

static void enqueue(void *data, const TuiInput *input)
{
    TuiKeyboard *keyboard = data;
    const char *text = input->text ? input->text : "";
    const size_t size = strlen(text) + 1;
    TuiInputEvent *event = g_malloc(sizeof *event + size);
    event->input = *input;
    event->input.text = memcpy(event->text, text, size);
    event->time = keyboard->time;
    g_async_queue_push(keyboard->arrivals, event);
}

static void *listen_to_terminal(void *data)
{
    TuiKeyboard *keyboard = data;
    TuiParser parser = {.sink = enqueue, .data = keyboard};
    struct pollfd waited[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                              {.fd = keyboard->stop, .events = POLLIN}};
    while (!keyboard->hung_up) {
        const int ready = poll(waited, 2, tui_parser_is_waiting(&parser) ? ESCAPE_DELAY_MS : -1);
        keyboard->time = g_get_monotonic_time();
        if (ready < 0)
            continue;
        if (waited[1].revents)
            break;
        if (ready == 0) {
            tui_parser_pause(&parser);
        } else {
            uint8_t bytes[4096];
            const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
            /* After its prefix key, tmux swallows the ESC [ of a status report. 0 is a label. */
            if (count >= 2 && parser.state == TUI_PARSE_GROUND && memcmp(bytes, "0n", 2) == 0)
                tui_parser_feed(&parser, (const uint8_t *)"\033[", 2);
            if (count > 0)
                tui_parser_feed(&parser, bytes, (size_t)count);
            else if (count == 0 || (errno != EINTR && errno != EAGAIN))
                keyboard->hung_up = true;
        }
        tui_wake();
    }
    return NULL;
}

TuiKeyboard *tui_keyboard_new(GError **error)
{
    const int stop = eventfd(0, EFD_CLOEXEC);
    if (stop < 0) {
        fm_fail_errno(error, "eventfd");
        return NULL;
    }
    TuiKeyboard *keyboard = g_new0(TuiKeyboard, 1);
    keyboard->stop = stop;
    keyboard->arrivals = g_async_queue_new_full(g_free);
    keyboard->thread = g_thread_new("keyboard", listen_to_terminal, keyboard);
    return keyboard;
}

void tui_keyboard_free(TuiKeyboard *keyboard)
{
    eventfd_write(keyboard->stop, 1);
    g_thread_join(keyboard->thread);
    g_async_queue_unref(keyboard->arrivals);
    close(keyboard->stop);
    g_free(keyboard);
}

TuiInputEvent *tui_keyboard_take(TuiKeyboard *keyboard)
{
    return g_async_queue_try_pop(keyboard->arrivals);
}

bool tui_keyboard_hung_up(const TuiKeyboard *keyboard)
{
    return keyboard->hung_up;
}
