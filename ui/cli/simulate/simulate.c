#include "cli/simulate/simulate.h"

#include "cli/command.h"
#include "pool/item_geometry.h"

#include <unistd.h>

/* The table comes first, so a picture that cannot be written loses little; but say so early. */
static bool check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 || fm_fail_errno(error, path);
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
    g_auto(FmMapTruth) map = {0};
    FmScanOptions scan = common->scan;
    scan.truth = options->truth.path;
    if (!scan.truth && !scan.regions)
        scan.regions = "none"; /* class folders hold whole pictures */
    if (!fm_pool_scan(pool, sources, &scan, cli_reporter(), error) ||
        !cli_simulate_read_truth(options, pool, sources, &truth, &map, error))
        return false;

    g_auto(FmTrialSample) sample = fm_trial_sample_new(&truth, &options->protocol.rules, 0);
    cli_simulate_schedule(options, sample.items - sample.initial_count);
    FmProtocol protocol = options->protocol;
    g_autofree float *areas = fm_pool_region_areas(pool);
    protocol.areas = areas;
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
               "beside it, unless --methods names what to compare. For regions, and for patches\n"
               "with --map, it also scores the whole map by pixel accuracy and mean IoU.\n"
               "With --hold-out it also scores items that were kept out of the pool.\n\n"
               "A method is words joined by +, which change the options above: a learner, a\n"
               "selector, a kind of features, sigma=X, alpha=X, paper (the preset), or default\n"
               "(none of those options). paper-five is the five methods of Gu, Jin and Chiu.\n\n"
               "Examples:\n"
               "  fieldmark simulate patches/ --hold-out 0.2 --plot curve.svg\n"
               "  fieldmark simulate patches/ --methods default,margin+svm,margin+lnp,paper\n"
               "  fieldmark simulate scenes/ --regions auto --truth masks/ --at 100,300\n"
               "  fieldmark simulate scenes/ --patch 64 --truth masks/ --ignore 9B9B9B\n"
               "  fieldmark simulate images.npy --truth labels.npy --methods paper-five \\\n"
               "      --classes 1,2,3,4 --per-class 500 --initial 1 --budget 10 --trials 30\n",
    .run = run,
};
