#include "cli/console.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    FIRST_BAR_US = 300000, /* quick work shows no bar */
    NEXT_BAR_US = 100000,
    FIRST_ESTIMATE_US = 2000000, /* of a stage, before its time left is shown */
};

static struct {
    GMutex lock;
    int64_t due;
    bool drawn;
    /* The stage that is under way, and the time and count of its first report. */
    const char *stage;
    int64_t began;
    size_t done_then;
} bar;

static void erase_bar(void)
{
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
}

static void print_time_left(int64_t now, size_t done, size_t total)
{
    if (now - bar.began < FIRST_ESTIMATE_US || done <= bar.done_then)
        return;
    const double pace = (double)(now - bar.began) / G_USEC_PER_SEC / (double)(done - bar.done_then);
    const long seconds = 1 + (long)(pace * (double)(total - done));
    if (seconds < 100)
        fprintf(stderr, "  %ld s left", seconds);
    else
        fprintf(stderr, "  %ld min left", (seconds + 30) / 60);
}

static void draw_bar(G_GNUC_UNUSED void *data, const char *stage, size_t done, size_t total)
{
    g_mutex_lock(&bar.lock);
    const int64_t now = g_get_monotonic_time();
    if (stage != bar.stage) {
        bar.stage = stage;
        bar.began = now;
        bar.done_then = done;
    }
    if (done >= total) {
        bar.stage = NULL;
        erase_bar();
    } else if (now >= bar.due) {
        char cells[BAR_WIDTH + 1] = {0};
        for (size_t i = 0; i < BAR_WIDTH; i++)
            cells[i] = i * total < done * BAR_WIDTH ? '#' : '.';
        fprintf(stderr, "\r%-24s [%s] %3zu%%\033[K", stage, cells, 100 * done / total);
        print_time_left(now, done, total);
        bar.drawn = true;
        bar.due = now + NEXT_BAR_US;
    }
    g_mutex_unlock(&bar.lock);
}

static void print_note(G_GNUC_UNUSED void *data, const char *sentence)
{
    g_autofree char *line = fm_text_printable(sentence);
    g_mutex_lock(&bar.lock);
    erase_bar();
    fprintf(stderr, "%s\n", line);
    g_mutex_unlock(&bar.lock);
}

const FmReporter *cli_reporter(void)
{
    static const FmReporter on_terminal = {.progress = draw_bar, .note = print_note};
    static const FmReporter elsewhere = {.note = print_note};
    if (!bar.due)
        bar.due = g_get_monotonic_time() + FIRST_BAR_US;
    return isatty(STDERR_FILENO) ? &on_terminal : &elsewhere;
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_note(NULL, sentence);
}

void cli_clear_progress(void)
{
    g_mutex_lock(&bar.lock);
    erase_bar();
    g_mutex_unlock(&bar.lock);
}

bool cli_print(const GString *text, GError **error)
{
    cli_clear_progress();
    if (fwrite(text->str, 1, text->len, stdout) != text->len || fflush(stdout) != 0)
        return fm_fail_errno(error, "standard output");
    return true;
}
