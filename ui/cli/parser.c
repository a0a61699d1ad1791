/* GOption splits the command line and prints --help; the values are converted here. */
#include "cli/command.h"

#include <math.h>

/* An option, and what was typed for it. */
typedef struct {
    CliOption option;
    char *help;
    char *text;
    gboolean given; /* if it takes no value */
    GStrv list;
} Argument;

struct CliParser {
    const CliCommand *command;
    GStrv words, operands;
    GString *details;
    GPtrArray *arguments;
};

static void free_argument(void *data)
{
    Argument *argument = data;
    g_free(argument->help);
    g_free(argument->text);
    g_strfreev(argument->list);
    g_free(argument);
}

bool cli_run(const CliCommand *command, char **argv, GError **error)
{
    g_autoptr(GString) details = g_string_new(command->details);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(free_argument);
    CliParser parser = {command, g_strdupv(argv), NULL, details, arguments};
    const bool done = command->run(&parser, error);
    g_strfreev(parser.words);
    g_strfreev(parser.operands);
    return done;
}

GString *cli_help_details(CliParser *parser)
{
    return parser->details;
}

/* Ends in the choices as "[a|b|c]", which is where completion.bash finds them. */
static char *help_with_choices(const CliOption *option)
{
    GString *help = g_string_new(option->help);
    for (size_t i = 0; option->choice && option->choice(i); i++)
        g_string_append_printf(help, "%s%s%s", i ? "" : " [", option->choice(i),
                               option->choice(i + 1) ? "|" : "]");
    return g_string_free(help, false);
}

void cli_add_options(CliParser *parser, const CliOption *options)
{
    for (; options->name; options++) {
        Argument *argument = g_new(Argument, 1);
        *argument = (Argument){.option = *options, .help = help_with_choices(options)};
        g_ptr_array_add(parser->arguments, argument);
    }
}

bool cli_option_set(const CliOption *option, const char *text, GError **error)
{
    g_autofree char *name = option->short_name ? g_strdup_printf("-%c", option->short_name)
                                               : g_strconcat("--", option->name, NULL);
    uint64_t number;
    if (option->text) {
        *option->text = text;
    } else if (option->flag) {
        if (g_strcmp0(text, option->placeholder) != 0)
            return fm_fail(error, FM_ERROR_USAGE, "%s takes %s, not '%s'", name,
                           option->placeholder, text);
        *option->flag = true;
    } else if (option->real) {
        char *end;
        const double value = g_ascii_strtod(text, &end);
        if (end == text || *end || isnan(value) || value < option->low || value > option->high)
            return fm_fail(error, FM_ERROR_USAGE, "%s takes a number from %g to %g, not '%s'", name,
                           option->low, option->high, text);
        *option->real = value;
    } else if (!g_ascii_string_to_unsigned(text, 10, option->least, option->most, &number, NULL)) {
        return fm_fail(error, FM_ERROR_USAGE,
                       "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                       ", not '%s'",
                       name, option->least, option->most, text);
    } else if (option->size) {
        *option->size = (size_t)number;
    } else if (option->u32) {
        *option->u32 = (uint32_t)number;
    } else {
        *option->u64 = number;
    }
    return true;
}

/* Text is declared as a file name, which keeps its bytes in any locale. */
static bool split_words(CliParser *parser, GError **error)
{
    const CliCommand *command = parser->command;
    const size_t count = parser->arguments->len;
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, count + 2);
    for (size_t i = 0; i < count; i++) {
        Argument *argument = parser->arguments->pdata[i];
        const CliOption *option = &argument->option;
        entries[i] = (GOptionEntry){
            .long_name = option->name,
            .short_name = option->short_name,
            .arg = option->placeholder ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
            .arg_data = option->placeholder ? (void *)&argument->text : &argument->given,
            .description = argument->help,
            .arg_description = option->placeholder,
        };
    }
    entries[count] = (GOptionEntry){
        G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parser->operands, NULL,
        command->operands};

    g_autofree char *program = g_strconcat("fieldmark ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, parser->details->str);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(context, &parser->words, &cause) ||
           fm_fail(error, FM_ERROR_USAGE, "%s; see %s --help", cause->message, program);
}

static bool check_operands(CliParser *parser, size_t least, size_t most, GError **error)
{
    const CliCommand *command = parser->command;
    if (!parser->operands)
        parser->operands = g_new0(char *, 1);
    const size_t count = g_strv_length(parser->operands);
    if (count < least)
        return fm_fail(error, FM_ERROR_USAGE, "usage: fieldmark %s %s; --help has examples",
                       command->name, command->operands);
    if (count > most)
        return fm_fail(error, FM_ERROR_USAGE, "'%s' is one word too many; usage: fieldmark %s %s",
                       parser->operands[most], command->name, command->operands);
    return true;
}

const char *const *cli_parse(CliParser *parser, size_t least, size_t most, GError **error)
{
    if (!split_words(parser, error) || !check_operands(parser, least, most, error))
        return NULL;
    for (size_t i = 0; i < parser->arguments->len; i++) {
        Argument *argument = parser->arguments->pdata[i];
        if (argument->text && argument->option.list) {
            argument->list = g_strsplit(argument->text, ",", -1);
            *argument->option.list = (const char *const *)argument->list;
        } else if ((argument->text || argument->given) &&
                   !cli_option_set(&argument->option, argument->text, error)) {
            return NULL;
        }
    }
    return (const char *const *)parser->operands;
}
