#include "cli/simulate.h"

#include "base/text.h"
#include "cli/command.h"

#include <unistd.h>

enum {
    CLASSES_LISTED = 12
};

/* The table comes first, so a picture that cannot be written loses little; but say so early. */
static bool check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 || fm_fail_errno(error, path);
}

static void say_truth(const FmTruth *truth, bool keep_unknown)
{
    g_autofree size_t *sizes = fm_truth_class_sizes(truth);
    g_autoptr(GString) list = g_string_new(NULL);
    size_t known = 0;
    for (size_t j = 0; j < truth->names->len; j++) {
        known += sizes[j];
        if (j < CLASSES_LISTED)
            g_string_append_printf(list, "%s%s (%s)", j ? ", " : "",
                                   (const char *)truth->names->pdata[j],
                                   fm_text_count(sizes[j]).text);
    }
    cli_say("%s items in %u classes: %s%s", fm_text_count(known).text, truth->names->len, list->str,
            truth->names->len > CLASSES_LISTED ? " and more" : "");
    if (known < truth->items)
        cli_say("%s: %s item%s of none of these classes", keep_unknown ? "unusable" : "left out",
                fm_text_count(truth->items - known).text, fm_text_plural(truth->items - known));
}

static bool same_features(const FmFeatureOptions *a, const FmFeatureOptions *b)
{
    return g_strcmp0(a->extractor, b->extractor) == 0 && a->embeddings == b->embeddings &&
           a->model == b->model && a->default_model == b->default_model &&
           (a->paper == b->paper || a->extractor || a->embeddings);
}

/* Features are fitted once, to the whole pool, for all trials and all methods that share them. */
static const FmMatrix *vectors_for(const GPtrArray *methods, size_t index, const FmPool *pool,
                                   GError **error)
{
    const FmFeatureOptions *wanted = &((const CliMethod *)methods->pdata[index])->setup.features;
    CliMethod *first = methods->pdata[0];
    for (size_t i = 1; !same_features(&first->setup.features, wanted); i++)
        first = methods->pdata[i];
    if (first->vectors.data)
        return &first->vectors;

    g_autoptr(FmFeatures) features =
        fm_features_fit(pool, wanted, &first->vectors, cli_reporter(), error);
    if (!features)
        return NULL;
    cli_say("%s: %s features", first->name, fm_features_extractor(features));
    return &first->vectors;
}

static FmCurvePoint *compare(const FmProtocol *protocol, const GPtrArray *methods,
                             const FmPool *pool, size_t items, GError **error)
{
    g_autofree FmComparedMethod *compared = g_new(FmComparedMethod, methods->len);
    for (size_t i = 0; i < methods->len; i++) {
        compared[i].method = ((const CliMethod *)methods->pdata[i])->setup.method;
        if (!fm_method_check_size(&compared[i].method, items, error))
            return NULL;
    }
    for (size_t i = 0; i < methods->len; i++) {
        compared[i].vectors = vectors_for(methods, i, pool, error);
        if (!compared[i].vectors)
            return NULL;
    }
    return fm_simulate(protocol, compared, methods->len, cli_reporter(), error);
}

static bool simulate(const char *const *sources, CliSimulateOptions *options,
                     const GPtrArray *methods, GError **error)
{
    const FmSetup *common = &((const CliMethod *)methods->pdata[0])->setup;
    g_autofree char *here = realpath(".", NULL);
    if (!here)
        return fm_fail_errno(error, "the current folder");
    g_autoptr(FmPool) pool = fm_pool_new(here);
    g_auto(FmTruth) truth = {0};
    FmScanOptions scan = common->scan;
    scan.truth = options->truth.path;
    if (!fm_pool_scan(pool, sources, &scan, cli_reporter(), error) ||
        !fm_truth_read(&truth, pool, sources, &options->truth, error))
        return false;
    say_truth(&truth, options->protocol.rules.keep_unknown);

    g_auto(FmTrialSample) sample = fm_trial_sample_new(&truth, &options->protocol.rules, 0);
    cli_simulate_schedule(options, sample.items - sample.initial_count);
    FmProtocol protocol = options->protocol;
    protocol.truth = &truth;
    protocol.seed = common->method.seed;
    if (!fm_simulate_check(&protocol, error))
        return false;

    g_autofree FmCurvePoint *curves = compare(&protocol, methods, pool, sample.items, error);
    return curves &&
           cli_results_show(&(CliResults){&protocol, methods, curves, sample.items},
                            options->chart || isatty(STDERR_FILENO), options->plot, error);
}

static bool run(CliParser *parser, GError **error)
{
    g_auto(CliSimulateOptions) options = {0};
    FmSetup setup = {0};
    cli_add_simulate_options(parser, &options);
    cli_add_setup_options(parser, &setup);
    const char *const *sources = cli_parse(parser, 1, SIZE_MAX, error);
    if (!sources || !cli_simulate_resolve(&options, error))
        return false;
    g_autoptr(GPtrArray) methods = cli_methods_read(&setup, options.methods, error);
    return methods && (!options.plot || check_writable(options.plot, error)) &&
           simulate(sources, &options, methods, error);
}

const CliCommand cli_simulate = {
    .name = "simulate",
    .operands = "SOURCE...",
    .summary = "Measure how fast a method learns, where the classes are known",
    .details = "Runs the loop of the screen, answers it from the truth, and prints the learning\n"
               "curve as CSV, in percent of the items still unlabeled. Random selection stands\n"
               "beside it, unless --methods names what to compare.\n\n"
               "A method is words joined by +, which change the options above: a learner, a\n"
               "selector, a kind of features, sigma=X, alpha=X, paper (the preset), or default\n"
               "(none of those options). paper-five is the five methods of Gu, Jin and Chiu.\n\n"
               "Examples:\n"
               "  fieldmark simulate patches/ --plot curve.svg\n"
               "  fieldmark simulate patches/ --methods default,margin+svm,margin+lnp,paper\n"
               "  fieldmark simulate scenes/ --patch 64 --truth masks/ --ignore 9B9B9B\n"
               "  fieldmark simulate images.npy --truth labels.npy --methods paper-five \\\n"
               "      --classes 1,2,3,4 --per-class 500 --initial 1 --budget 10 --trials 30\n",
    .run = run,
};
