/* The methods that simulate compares. Each is the command's own options, changed by its words. */
#include "cli/simulate.h"
#include "learn/table.h"

enum {
    MAX_RIVALS = 32
};

/* What "paper-five" stands for: the first paper's MinRisk+LLGC, MU+LLGC, RS+LLGC, MinRisk+GFHF and
 * MCLU+SVM. */
static const char *const paper_methods[] = {
    "paper+minrisk-paper+llgc", "paper+margin+llgc", "paper+random+llgc",
    "paper+minrisk-paper+gfhf", "paper+margin+svm",  NULL,
};

static void free_rival(void *data)
{
    CliMethod *rival = data;
    g_free(rival->name);
    g_strfreev(rival->words);
    fm_matrix_clear(&rival->vectors);
    g_free(rival);
}

static char *after_prefix(char *word, const char *prefix)
{
    return g_str_has_prefix(word, prefix) ? word + strlen(prefix) : NULL;
}

static bool apply_word(CliSetupOptions *options, char *word, GError **error)
{
    if (g_str_equal(word, "default"))
        options->preset = options->features = options->learner = options->selector =
            options->sigma = options->alpha = NULL;
    else if (g_str_equal(word, "paper"))
        options->preset = word;
    else if (fm_table_find(word, NULL))
        options->learner = word;
    else if (fm_table_find(NULL, word))
        options->selector = word;
    else if (after_prefix(word, "sigma="))
        options->sigma = after_prefix(word, "sigma=");
    else if (after_prefix(word, "alpha="))
        options->alpha = after_prefix(word, "alpha=");
    else if (fm_features_check(&(FmFeatureOptions){.kind = word}, NULL)) {
        options->features = word;
        options->embeddings = NULL;
    } else
        return fm_fail(error, FM_ERROR_USAGE,
                       "'%s' is no learner, selector or kind of features; see fieldmark simulate "
                       "--help",
                       word);
    return true;
}

static bool add_rival(GPtrArray *rivals, const CliSetupOptions *given, const char *name,
                      GError **error)
{
    CliMethod *rival = g_new0(CliMethod, 1);
    rival->name = g_strdup(name);
    rival->words = g_strsplit(name, "+", -1);
    g_ptr_array_add(rivals, rival);
    CliSetupOptions options = *given;
    for (char **word = rival->words; *word; word++)
        if (!apply_word(&options, *word, error))
            return false;
    return cli_setup_read(&options, &rival->setup, error);
}

static bool add_listed(GPtrArray *rivals, const CliSetupOptions *options, const char *name,
                       GError **error)
{
    if (!*name)
        return fm_fail(error, FM_ERROR_USAGE, "--methods has an empty name; remove the comma");
    const char *const one[] = {name, NULL};
    for (const char *const *each = g_str_equal(name, "paper-five") ? paper_methods : one; *each;
         each++) {
        if (rivals->len == MAX_RIVALS)
            return fm_fail(error, FM_ERROR_USAGE, "--methods takes at most %d", MAX_RIVALS);
        if (!add_rival(rivals, options, *each, error)) {
            g_prefix_error(error, "--methods %s: ", *each);
            return false;
        }
    }
    return true;
}

static bool add_usual(GPtrArray *rivals, const CliSetupOptions *options, GError **error)
{
    FmSetup setup;
    return cli_setup_read(options, &setup, error) &&
           add_rival(rivals, options, setup.method.selector, error) &&
           (g_str_equal(setup.method.selector, "random") ||
            add_rival(rivals, options, "random", error));
}

GPtrArray *cli_methods_read(const CliSetupOptions *options, const char *list, GError **error)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new_with_free_func(free_rival);
    if (!list || !*list)
        return add_usual(rivals, options, error) ? g_steal_pointer(&rivals) : NULL;
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (!add_listed(rivals, options, g_strstrip(*name), error))
            return NULL;
    return g_steal_pointer(&rivals);
}
