/* Parses a command's options and operands. One CliOption is all that an option needs: its help,
 * range check and shell completion follow from it. */
#pragma once

#include "base/error.h"

/* It owns the text of the options and operands, which lasts until the command returns. */
typedef struct CliParser CliParser;

typedef struct {
    const char *name;
    const char *placeholder; /* for the value, in --help; NULL if the option takes none */
    const char *help;
    char short_name;
    /* The values that --help lists, and NULL past the last. Whoever uses the value checks it. */
    const char *(*choice)(size_t index);

    /* Where the value goes: set one. It keeps its default if the option is not given. */
    bool *flag; /* with a placeholder, the option takes that very word: --only human */
    const char **text;
    const char *const **list; /* split at commas, and NULL-terminated */
    size_t *size;
    uint32_t *u32;
    uint64_t *u64;
    double *real;

    uint64_t least, most; /* the range of a whole number */
    double low, high;     /* the range of a real number */
} CliOption;

/* CLI_ADD_OPTIONS(parser, {"json", NULL, "Print JSON", .flag = &json}, ...) */
#define CLI_ADD_OPTIONS(parser, ...) cli_add_options(parser, (const CliOption[]){__VA_ARGS__, {0}})
void cli_add_options(CliParser *parser, const CliOption *options);

/* The text that ends --help, for a command to add to. */
GString *cli_help_details(CliParser *parser);

/* Stores the options' values, and answers --help. Returns the operands, NULL-terminated and between
 * `least` and `most` in number, or NULL on error. */
const char *const *cli_parse(CliParser *parser, size_t least, size_t most, GError **error);

/* Checks and stores one value, of any type but a list. */
bool cli_option_set(const CliOption *option, const char *text, GError **error);
