/* Finds the command, runs it, and turns its error into a line and an exit status. */
#include "base/parallel.h"
#include "cli/command.h"
#include "cli/interrupt.h"

#include <locale.h>
#include <signal.h>

enum {
    EXIT_USAGE = 2
};

/* In the order of --help: as a new user needs them. */
static const CliCommand *const commands[] = {
    &cli_new,     &cli_label, &cli_status, &cli_next,     &cli_import, &cli_export, &cli_report,
    &cli_classes, &cli_add,   &cli_relink, &cli_simulate, &cli_apply,  NULL,
};

static bool print_help(GError **error)
{
    g_autoptr(GString) text = g_string_new(
        "Usage: fieldmark COMMAND [OPTION...] OPERAND...\n\n"
        "Label a large pool of terrain patches or digits by answering few questions.\n\n");
    for (const CliCommand *const *command = commands; *command; command++)
        g_string_append_printf(text, "  %-9s %s\n", (*command)->name, (*command)->summary);
    g_string_append(text, "\nExample:\n"
                          "  fieldmark new land.fm scene.tif --classes water,forest,town\n"
                          "  fieldmark label land.fm\n"
                          "  fieldmark export land.fm -o land.tif\n\n"
                          "More: fieldmark COMMAND --help, man fieldmark\n");
    return cli_print(text, error);
}

/* The fewest insertions, deletions and replacements that turn `typed` into `name`. */
static size_t edit_distance(const char *typed, const char *name)
{
    const size_t length = strlen(name);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (g_ascii_tolower(*typed) != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static bool run_command(char **argv, GError **error)
{
    const CliCommand *nearest = NULL;
    size_t least = 3;
    for (const CliCommand *const *command = commands; *command; command++) {
        if (g_str_equal(argv[0], (*command)->name))
            return cli_run(*command, argv, error);
        const size_t distance = edit_distance(argv[0], (*command)->name);
        if (distance < least) {
            least = distance;
            nearest = *command;
        }
    }
    if (nearest)
        return fm_fail(error, FM_ERROR_USAGE, "there is no command '%s'; did you mean '%s'?",
                       argv[0], nearest->name);
    return fm_fail(error, FM_ERROR_USAGE, "there is no command '%s'; see fieldmark --help",
                   argv[0]);
}

static bool run(char **argv, GError **error)
{
    if (!argv[0])
        return fm_fail(error, FM_ERROR_USAGE, "a command is needed; see fieldmark --help");
    if (g_str_equal(argv[0], "--version")) {
        g_autoptr(GString) text = g_string_new("fieldmark " FM_VERSION "\n");
        return cli_print(text, error);
    }
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[0])) {
        char flag[] = "--help";
        return argv[1] ? run_command((char *[]){argv[1], flag, NULL}, error) : print_help(error);
    }
    return run_command(argv, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    setlocale(LC_CTYPE, "");  /* numbers are written the same in every locale */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is an error to report, like a full disk */
    fm_parallel_init();

    g_autoptr(GError) error = NULL;
    const bool done = run(argv + 1, &error);
    cli_await_interrupt();
    if (done) {
        cli_clear_progress();
        return EXIT_SUCCESS;
    }
    cli_say("fieldmark: %s", error->message);
    return g_error_matches(error, FM_ERROR, FM_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}
