#include "base/text.h"
#include "cli/command.h"
#include "import/legend.h"

/* The ids of the classes `names`, or NULL. */
static int32_t *find_classes(const FmSession *session, const char *const *names, size_t count,
                             GError **error)
{
    g_autofree int32_t *ids = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++) {
        const FmClass *class = fm_labels_find_class(fm_session_label_state(session), names[i]);
        if (!class) {
            fm_fail(error, FM_ERROR_INPUT,
                    "there is no class '%s'; 'fieldmark classes SESSION' lists them", names[i]);
            return NULL;
        }
        ids[i] = class->id;
    }
    return g_steal_pointer(&ids);
}

static bool add(FmSession *session, const char *const *names, size_t count, GError **error)
{
    if (!fm_classes_add(session, names, error))
        return false;
    if (count == 1 && strchr(names[0], ','))
        cli_say("'%s' is one class; to add several, put spaces between them, not commas", names[0]);
    return true;
}

static bool rename_one(FmSession *session, const char *const *names, G_GNUC_UNUSED size_t count,
                       GError **error)
{
    g_autofree int32_t *ids = find_classes(session, names, 1, error);
    return ids && fm_classes_rename(session, ids[0], names[1], error);
}

static bool set_colour(FmSession *session, const char *const *names, size_t count, GError **error)
{
    if (count == 0)
        return true;
    if (count == 1)
        return fm_fail(error, FM_ERROR_USAGE,
                       "name a colour for '%s'; a shell needs quotes around #3c8fd0", names[0]);
    uint32_t colour;
    g_autofree int32_t *ids = find_classes(session, names, 1, error);
    return ids && fm_colour_parse(names[1], &colour, error) &&
           fm_classes_set_colour(session, ids[0], colour, error);
}

static bool load(FmSession *session, const char *const *paths, G_GNUC_UNUSED size_t count,
                 GError **error)
{
    g_autoptr(GArray) legend = fm_legend_classes(paths[0], error);
    return legend && fm_classes_load(session, (FmClassSpec *)legend->data, legend->len, error);
}

static bool merge(FmSession *session, const char *const *names, size_t count, GError **error)
{
    g_autofree int32_t *ids = find_classes(session, names, count, error);
    return ids && fm_classes_merge(session, ids, count - 1, ids[count - 1], error);
}

static bool remove_all(FmSession *session, const char *const *names, size_t count, GError **error)
{
    const size_t before = fm_labels_totals(fm_session_label_state(session)).labeled;
    g_autofree int32_t *ids = find_classes(session, names, count, error);
    if (!ids || !fm_classes_remove(session, ids, count, error))
        return false;
    const size_t after = fm_labels_totals(fm_session_label_state(session)).labeled;
    if (after < before)
        cli_say("%s label%s removed; undo in 'fieldmark label' takes this back",
                fm_text_count(before - after).text, fm_text_plural(before - after));
    return true;
}

typedef struct {
    const char *name, *operands;
    size_t least, most;
    bool (*run)(FmSession *session, const char *const *names, size_t count, GError **error);
} Action;

static const Action actions[] = {
    {"add", "NAME...", 1, SIZE_MAX, add},          {"rename", "OLD NEW", 2, 2, rename_one},
    {"colour", "[NAME COLOUR]", 0, 2, set_colour}, {"load", "LEGEND", 1, 1, load},
    {"merge", "NAME... INTO", 2, SIZE_MAX, merge}, {"remove", "NAME...", 1, SIZE_MAX, remove_all},
};

static const Action *find_action(const char *name, size_t count, GError **error)
{
    for (const Action *action = actions; action < actions + G_N_ELEMENTS(actions); action++) {
        if (!g_str_equal(g_str_equal(name, "color") ? "colour" : name, action->name))
            continue;
        if (count >= action->least && count <= action->most)
            return action;
        fm_fail(error, FM_ERROR_USAGE, "usage: fieldmark classes SESSION %s %s", action->name,
                action->operands);
        return NULL;
    }
    g_autoptr(GString) names = g_string_new(actions[0].name);
    for (size_t i = 1; i < G_N_ELEMENTS(actions); i++)
        g_string_append_printf(names, "%s%s", i + 1 < G_N_ELEMENTS(actions) ? ", " : " and ",
                               actions[i].name);
    fm_fail(error, FM_ERROR_USAGE, "classes can %s, but not '%s'", names->str, name);
    return NULL;
}

static bool print_classes(const FmLabelState *labels, bool colours, GError **error)
{
    g_autoptr(GString) text =
        g_string_new(colours ? "id,class,key,labeled,colour\n" : "id,class,key,labeled\n");
    for (size_t i = 0; i < fm_labels_class_count(labels); i++) {
        const FmClass *class = fm_labels_class_at(labels, i);
        g_string_append_printf(text, "%d,", class->id);
        fm_text_append_cell(text, class->name);
        g_string_append_c(text, ',');
        if (class->key != FM_NO_KEY)
            g_string_append_printf(text, "%d", class->key);
        g_string_append_printf(text, ",%zu", class->labeled);
        if (colours)
            g_string_append_printf(text, ",#%06x", class->colour);
        g_string_append_c(text, '\n');
    }
    return cli_print(text, error);
}

static bool run(CliParser *parser, GError **error)
{
    const char *annotator = NULL;
    CLI_ADD_OPTIONS(parser, {"as", "NAME", "Who makes the change (default: your login name)",
                             .text = &annotator});
    const char *const *operands = cli_parse(parser, 1, SIZE_MAX, error);
    if (!operands)
        return false;
    const size_t count = operands[1] ? g_strv_length((char **)operands + 2) : 0;
    const Action *action = operands[1] ? find_action(operands[1], count, error) : NULL;
    if (operands[1] && !action)
        return false;

    g_autoptr(FmSession) session =
        fm_session_open(operands[0], annotator, count ? FM_OPEN_WRITE : FM_OPEN_READ, error);
    return session && (!action || action->run(session, operands + 2, count, error)) &&
           print_classes(fm_session_label_state(session), action && action->run == set_colour,
                         error);
}

const CliCommand cli_classes = {
    .name = "classes",
    .operands = "SESSION [add|rename|colour|load|merge|remove NAME...]",
    .summary = "List or change the classes",
    .details = "The list is printed as CSV. No class's id ever changes. merge moves the labels of\n"
               "the other classes to the last one; remove takes a class's labels with it. load\n"
               "takes the classes and colours of a legend file.\n\n"
               "Examples:\n"
               "  fieldmark classes hills.fm add scree 'bare soil'\n"
               "  fieldmark classes hills.fm rename tree forest\n"
               "  fieldmark classes hills.fm colour forest '#1b7837'\n"
               "  fieldmark classes hills.fm merge scree rock\n",
    .run = run,
};
