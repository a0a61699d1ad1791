/* The program's commands. main.c has their table. */
#pragma once

#include "cli/console.h"
#include "cli/parser.h"

typedef struct {
    const char *name;
    const char *operands; /* "SESSION SOURCE..." */
    const char *summary;  /* one line, for the list of commands */
    const char *details;  /* the end of --help: what else to know, and examples */
    /* main prints the error, and exits with 2 if it is FM_ERROR_USAGE, else with 1. */
    bool (*run)(CliParser *parser, GError **error);
} CliCommand;

extern const CliCommand cli_add, cli_apply, cli_classes, cli_export, cli_import, cli_label, cli_new,
    cli_next, cli_relink, cli_report, cli_simulate, cli_status;

/* Runs a command. `argv` is NULL-terminated, and starts with the command's name. */
bool cli_run(const CliCommand *command, char **argv, GError **error);
