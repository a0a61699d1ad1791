/* The methods that simulate compares. In --methods, each word of a+b overrides one option. */
#include "cli/simulate/simulate.h"
#include "learn/method_table.h"

enum {
    MAX_METHODS = 32
};

/* What "paper-five" stands for: the first paper's MinRisk+LLGC, MU+LLGC, RS+LLGC, MinRisk+GFHF and
 * MCLU+SVM. */
static const char *const paper_methods[] = {
    "paper+minrisk-paper+llgc", "paper+margin+llgc", "paper+random+llgc",
    "paper+minrisk-paper+gfhf", "paper+margin+svm",  NULL,
};

static void free_method(void *data)
{
    CliMethod *method = data;
    g_free(method->name);
    g_strfreev(method->words);
    fm_matrix_clear(&method->vectors);
    g_free(method);
}

static bool apply_word(FmSetup *setup, const char *word, GError **error)
{
    FmMethod *method = &setup->method;
    const CliOption numbers[] = {cli_sigma_option(method), cli_alpha_option(method)};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const size_t length = strlen(numbers[i].name);
        if (g_str_has_prefix(word, numbers[i].name) && word[length] == '=')
            return cli_option_set(&numbers[i], word + length + 1, error);
    }
    if (g_str_equal(word, "default")) {
        *method = (FmMethod){.seed = method->seed};
        setup->features.extractor = NULL;
    } else if (g_str_equal(word, "paper"))
        method->paper = true;
    else if (fm_table_find(word, NULL))
        method->learner = word;
    else if (fm_table_find(NULL, word))
        method->selector = word;
    else if (fm_features_check(&(FmFeatureOptions){.extractor = word}, NULL)) {
        setup->features.extractor = word;
        setup->scan.embeddings = setup->scan.model = NULL;
    } else
        return fm_fail(error, FM_ERROR_USAGE,
                       "'%s' is no learner, selector or kind of features; see fieldmark simulate "
                       "--help",
                       word);
    return true;
}

static bool add_method(GPtrArray *methods, const FmSetup *given, const char *name, GError **error)
{
    CliMethod *method = g_new0(CliMethod, 1);
    method->name = g_strdup(name);
    method->words = g_strsplit(name, "+", -1);
    g_ptr_array_add(methods, method);
    method->setup = *given;
    for (char **word = method->words; *word; word++)
        if (!apply_word(&method->setup, *word, error))
            return false;
    return cli_setup_resolve(&method->setup, error);
}

static bool add_listed(GPtrArray *methods, const FmSetup *given, const char *name, GError **error)
{
    if (!*name)
        return fm_fail(error, FM_ERROR_USAGE, "--methods has an empty name; remove the comma");
    const char *const one[] = {name, NULL};
    for (const char *const *each = g_str_equal(name, "paper-five") ? paper_methods : one; *each;
         each++) {
        if (methods->len == MAX_METHODS)
            return fm_fail(error, FM_ERROR_USAGE, "--methods takes at most %d", MAX_METHODS);
        if (!add_method(methods, given, *each, error)) {
            g_prefix_error(error, "--methods %s: ", *each);
            return false;
        }
    }
    return true;
}

static bool add_usual(GPtrArray *methods, const FmSetup *given, GError **error)
{
    FmSetup setup = *given;
    return cli_setup_resolve(&setup, error) &&
           add_method(methods, given, setup.method.selector, error) &&
           (g_str_equal(setup.method.selector, "random") ||
            add_method(methods, given, "random", error));
}

GPtrArray *cli_methods_read(const FmSetup *given, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) methods = g_ptr_array_new_with_free_func(free_method);
    if (!names || !*names)
        return add_usual(methods, given, error) ? g_steal_pointer(&methods) : NULL;
    for (; *names; names++) {
        g_autofree char *name = g_strdup(*names);
        if (!add_listed(methods, given, g_strstrip(name), error))
            return NULL;
    }
    return g_steal_pointer(&methods);
}
