/* The options of every command that reads a label file. */
#pragma once

#include "cli/parser.h"
#include "import/column_headings.h"

void cli_add_field_options(CliParser *parser, FmFieldChoice *choice);
