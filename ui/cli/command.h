/* A command of the program, and the parsing of its command line. */
#pragma once

#include "base/error.h"

typedef struct CliCommand CliCommand;

struct CliCommand {
    const char *name;
    const char *operands; /* "SESSION SOURCE..." */
    const char *summary;  /* one line, for the list of commands */
    const char *details;  /* the end of --help: what else to know, and examples */
    /* `argv` is NULL-terminated, and starts with the command's name. main prints the error, and
     * exits with 2 if it is FM_ERROR_USAGE, else with 1. */
    bool (*run)(const CliCommand *command, char **argv, GError **error);
};

extern const CliCommand cli_add, cli_apply, cli_classes, cli_export, cli_import, cli_label, cli_new,
    cli_next, cli_relink, cli_simulate, cli_status;

/* Parses the options in `tables`, a NULL-terminated list, and answers --help. Returns the operands,
 * between `least` and `most` of them, or NULL. Declare text options as G_OPTION_ARG_FILENAME: that
 * keeps their bytes in any locale. */
GStrv cli_parse(const CliCommand *command, char **argv, const GOptionEntry *const *tables,
                size_t least, size_t most, GError **error);

/* Reads an option's text into *value, which keeps its default if `text` is NULL. */
bool cli_parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                     uint64_t *value, GError **error);
bool cli_parse_real(const char *option, const char *text, double least, double most, double *value,
                    GError **error);

/* An option that takes text, for the caller to free; and one that takes nothing. */
static inline GOptionEntry cli_text_option(const char *name, char **text, const char *placeholder,
                                           const char *help)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME, text, help, placeholder};
}

static inline GOptionEntry cli_flag_option(const char *name, gboolean *flag, const char *help)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_NONE, flag, help, NULL};
}
