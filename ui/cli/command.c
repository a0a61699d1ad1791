#include "cli/command.h"

#include <math.h>

static bool check_operands(const CliCommand *command, GStrv operands, size_t least, size_t most,
                           GError **error)
{
    const size_t count = g_strv_length(operands);
    if (count < least)
        return fm_fail(error, FM_ERROR_USAGE, "usage: fieldmark %s %s; --help has examples",
                       command->name, command->operands);
    if (count > most)
        return fm_fail(error, FM_ERROR_USAGE, "'%s' is one word too many; usage: fieldmark %s %s",
                       operands[most], command->name, command->operands);
    return true;
}

GStrv cli_parse(const CliCommand *command, char **argv, const GOptionEntry *const *tables,
                size_t least, size_t most, GError **error)
{
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {0},
    };
    g_autofree char *program = g_strconcat("fieldmark ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_option_context_add_main_entries(context, remaining, NULL);
    for (; tables && *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        fm_fail(error, FM_ERROR_USAGE, "%s; see %s --help", cause->message, program);
        return NULL;
    }
    if (!operands)
        operands = g_new0(char *, 1);
    return check_operands(command, operands, least, most, error) ? g_steal_pointer(&operands)
                                                                 : NULL;
}

bool cli_parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                     uint64_t *value, GError **error)
{
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, value, NULL))
        return fm_fail(error, FM_ERROR_USAGE,
                       "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                       ", not '%s'",
                       option, least, most, text);
    return true;
}

bool cli_parse_real(const char *option, const char *text, double least, double most, double *value,
                    GError **error)
{
    if (!text)
        return true;
    char *end;
    *value = g_ascii_strtod(text, &end);
    if (end == text || *end || isnan(*value) || *value < least || *value > most)
        return fm_fail(error, FM_ERROR_USAGE, "%s takes a number from %g to %g, not '%s'", option,
                       least, most, text);
    return true;
}
