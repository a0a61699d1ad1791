#include "tui/term/wakeup.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int bell = -1;
static atomic_bool arrived[NSIG];
static atomic_int ending;
static struct sigaction before[NSIG];
static void (*rescue_terminal)(void);

void tui_wake(void)
{
    const int saved = errno;
    eventfd_write(bell, 1);
    errno = saved;
}

static void on_notice(int number)
{
    arrived[number] = true;
    tui_wake();
}

static void on_ending(int number)
{
    ending = number;
    tui_wake();
}

static void on_crash(int number)
{
    rescue_terminal();
    sigaction(number, &before[number], NULL);
    raise(number);
}

static const struct {
    int number;
    void (*handler)(int);
} handled[] = {
    {SIGWINCH, on_notice}, {SIGTSTP, on_notice}, {SIGCONT, on_notice}, {SIGINT, on_ending},
    {SIGTERM, on_ending},  {SIGHUP, on_ending},  {SIGQUIT, on_ending}, {SIGPIPE, on_ending},
    {SIGALRM, on_ending},  {SIGUSR1, on_ending}, {SIGUSR2, on_ending}, {SIGXCPU, on_ending},
    {SIGSEGV, on_crash},   {SIGBUS, on_crash},   {SIGFPE, on_crash},   {SIGILL, on_crash},
    {SIGABRT, on_crash},   {SIGTRAP, on_crash},
};

bool tui_wake_start(void (*rescue)(void), GError **error)
{
    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0)
        return fm_fail_errno(error, "eventfd");
    rescue_terminal = rescue;
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++) {
        const struct sigaction action = {.sa_handler = handled[i].handler, .sa_flags = SA_RESTART};
        sigaction(handled[i].number, &action, &before[handled[i].number]);
    }
    return true;
}

void tui_wake_stop(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++)
        sigaction(handled[i].number, &before[handled[i].number], NULL);
    close(bell);
    bell = -1;
}

void tui_wake_sleep(int64_t deadline)
{
    const int64_t milliseconds = (deadline - g_get_monotonic_time() + 999) / 1000;
    struct pollfd waited = {.fd = bell, .events = POLLIN};
    eventfd_t rings;
    if (poll(&waited, 1, (int)CLAMP(milliseconds, 0, G_MAXINT)) > 0)
        eventfd_read(bell, &rings);
}

bool tui_wake_take_signal(int number)
{
    return atomic_exchange(&arrived[number], false);
}

int tui_wake_ending_signal(void)
{
    return ending;
}

void tui_wake_stop_job(void)
{
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP); /* the whole group: a script that started us must stop too */
    sigaction(SIGTSTP, &ours, NULL);
}
