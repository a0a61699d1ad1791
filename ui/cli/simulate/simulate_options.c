/* What simulate is asked to do, apart from the methods. */
#include "base/limits.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/import.h"
#include "cli/simulate/simulate.h"
#include "pool/item_geometry.h"

enum {
    DEFAULT_BUDGET = 100,
    DEFAULT_TRIALS = 3,
    MAX_TRIALS = 1000,
    MAX_BATCH = 1000,
    MAX_CHECKPOINTS = 1000,
    CLASSES_LISTED = 12,
    SMALL_BUDGET = 20, /* up to this, every query is a checkpoint */
};

#define PATCH_PURITY 0.9
#define MAP_PURITY (2.0 / 3)
#define MAX_HELD_OUT 0.9
#define NO_BUDGET SIZE_MAX

void cli_add_simulate_options(CliParser *parser, CliSimulateOptions *options)
{
    *options = (CliSimulateOptions){
        .protocol = {.schedule.batch = 1, .trials = DEFAULT_TRIALS},
        .budget = NO_BUDGET,
        .checkpoints = g_array_new(false, false, sizeof(size_t)),
    };
    FmProtocol *protocol = &options->protocol;
    FmTruthOptions *truth = &options->truth;
    cli_add_field_options(parser, &truth->file);
    CLI_ADD_OPTIONS(
        parser,
        {"truth", "PATH", "A label array, a label file or class masks (default: class folders)",
         .text = &truth->path},
        {"budget", "N", "Queries per trial (default: 100)", .size = &options->budget,
         .most = FM_MAX_ITEMS},
        {"trials", "T", "Trials to average (default: 3)", .size = &protocol->trials, .least = 1,
         .most = MAX_TRIALS},
        {"methods", "M,M", "Compare these methods; see below", .list = &options->methods},
        {"at", "N,N", "Score after these numbers of queries", .list = &options->at},
        {"classes", "A,B", "Use only these classes", .list = &truth->only},
        {"ignore", "A,B", "Leave out these classes or mask colours", .list = &truth->ignored},
        {"purity", "P",
         "The share of an item that its class must cover (default: 0.9, or 2/3 for a map)",
         .real = &options->purity, .low = FM_LEAST_PURITY, .high = 1},
        {"map", NULL, "Ask about mixed patches too, and score the whole map, as for regions",
         .flag = &options->whole},
        {"unusable", NULL, "Keep the items without a class, and answer 'unusable' for them",
         .flag = &protocol->rules.keep_unknown},
        {"hold-out", "P", "Keep this share of each class out of the pool, and score on it too",
         .real = &protocol->rules.hold_out, .high = MAX_HELD_OUT},
        {"per-class", "N", "Draw N items per class for each trial",
         .size = &protocol->rules.per_class, .least = 1, .most = FM_MAX_ITEMS},
        {"initial", "N", "Start with N labels per class (default: 0)", .text = &options->initial},
        {"wrong", "P", "Answer this share of the queries wrongly", .real = &protocol->rules.wrong,
         .high = 1},
        {"batch", "K", "Choose K queries at a time, as next -n does",
         .size = &protocol->schedule.batch, .least = 1, .most = MAX_BATCH},
        {"plot", "X.svg", "Write the curves as a picture", .text = &options->plot},
        {"chart", NULL, "Draw the curves on standard error even if it is no terminal",
         .flag = &options->chart});
}

/* Without --budget, the last checkpoint is the budget. */
static bool read_checkpoints(CliSimulateOptions *options, GError **error)
{
    size_t queries = 0;
    const CliOption at = {"at", .size = &queries, .most = MIN(options->budget, FM_MAX_ITEMS)};
    for (size_t i = 0; options->at[i]; i++) {
        if (i == MAX_CHECKPOINTS)
            return fm_fail(error, FM_ERROR_USAGE, "--at takes at most %d numbers", MAX_CHECKPOINTS);
        const size_t before = queries;
        g_autofree char *word = g_strdup(options->at[i]);
        if (!cli_option_set(&at, g_strstrip(word), error))
            return false;
        if (i && queries <= before)
            return fm_fail(error, FM_ERROR_USAGE, "--at takes rising numbers, as in 20,50,100");
        g_array_append_val(options->checkpoints, queries);
    }
    if (options->budget == NO_BUDGET && options->at[0])
        options->budget = queries;
    return true;
}

static bool check_plot(const char *path, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".svg") ||
           fm_fail(error, FM_ERROR_USAGE, "%s: --plot writes SVG; give a name that ends in .svg",
                   path);
}

/* The option that leaves items with a class out of the pool, or NULL. */
static const char *thinning_option(const FmSampleRules *rules)
{
    return rules->per_class ? "--per-class" : rules->hold_out > 0 ? "--hold-out" : NULL;
}

bool cli_simulate_resolve(CliSimulateOptions *options, GError **error)
{
    FmSampleRules *rules = &options->protocol.rules;
    const CliOption initial = {"initial", .size = &rules->initial,
                               .most = rules->per_class ? rules->per_class : FM_MAX_ITEMS};
    if ((options->initial && !cli_option_set(&initial, options->initial, error)) ||
        (options->at && !read_checkpoints(options, error)) ||
        (options->plot && !check_plot(options->plot, error)))
        return false;
    if (options->whole && thinning_option(rules))
        return fm_fail(error, FM_ERROR_USAGE, "a map needs every item; leave out %s or --map",
                       thinning_option(rules));
    if (options->budget == NO_BUDGET)
        options->budget = DEFAULT_BUDGET;
    return options->budget || rules->initial ||
           fm_fail(error, FM_ERROR_USAGE, "no queries and no --initial labels; raise --budget");
}

static void say_truth(const FmTruth *truth, const FmSampleRules *rules)
{
    g_autofree size_t *sizes = fm_truth_class_sizes(truth);
    g_autoptr(GString) list = g_string_new(NULL);
    size_t known = 0, mixed = 0;
    for (size_t j = 0; j < truth->names->len; j++) {
        known += sizes[j];
        if (j < CLASSES_LISTED)
            g_string_append_printf(list, "%s%s (%s)", j ? ", " : "",
                                   (const char *)truth->names->pdata[j],
                                   fm_text_count(sizes[j]).text);
    }
    cli_say("%s items in %u classes: %s%s", fm_text_count(known).text, truth->names->len, list->str,
            truth->names->len > CLASSES_LISTED ? " and more" : "");
    for (size_t i = 0; rules->map && i < truth->items; i++)
        mixed += rules->map->mixed[i];
    if (mixed > 0)
        cli_say("mixed: %s item%s without a clear class", fm_text_count(mixed).text,
                fm_text_plural(mixed));
    const size_t rest = truth->items - known - mixed;
    if (rest > 0)
        cli_say("%s: %s item%s of none of these classes",
                rules->keep_unknown ? "unusable" : "left out", fm_text_count(rest).text,
                fm_text_plural(rest));
}

bool cli_simulate_read_truth(CliSimulateOptions *options, const FmPool *pool,
                             const char *const *sources, FmTruth *truth, FmMapTruth *map,
                             GError **error)
{
    FmSampleRules *rules = &options->protocol.rules;
    const bool whole = options->whole || (fm_pool_region_size(pool) && !thinning_option(rules));
    for (size_t i = 0; whole && i < fm_pool_source_count(pool); i++)
        if (!fm_pool_source(pool, i)->patch)
            return fm_fail(error, FM_ERROR_USAGE,
                           "--map needs scenes that are cut by --regions or --patch");
    const double purity = options->purity > 0 ? options->purity : whole ? MAP_PURITY : PATCH_PURITY;
    options->truth.purity = whole ? 0 : purity;
    if (!fm_truth_read(truth, pool, sources, &options->truth, error) ||
        (whole && !fm_map_truth_count(map, pool, truth, purity, error)))
        return false;
    options->protocol.truth = truth;
    rules->map = whole ? map : NULL;
    say_truth(truth, rules);
    return true;
}

/* Every query of a small budget, and else 5, 10, 20, 30, 50, 70, 100, 200 and so on. */
static void add_usual_checkpoints(GArray *checkpoints, size_t budget, bool from_zero)
{
    static const size_t leads[] = {5, 10, 20, 30, 50, 70};
    for (size_t queries = !from_zero; queries <= (budget <= SMALL_BUDGET ? budget : 0); queries++)
        g_array_append_val(checkpoints, queries);
    for (size_t scale = 1; budget > SMALL_BUDGET && scale < budget; scale *= 10) {
        for (size_t i = scale > 1; i < G_N_ELEMENTS(leads); i++) {
            const size_t queries = leads[i] * scale;
            g_array_append_val(checkpoints, queries);
        }
    }
}

void cli_simulate_schedule(CliSimulateOptions *options, size_t unlabeled)
{
    GArray *checkpoints = options->checkpoints;
    if (options->budget > unlabeled)
        cli_say("the pool is used up after %s queries", fm_text_count(unlabeled).text);
    const size_t budget = MIN(options->budget, unlabeled);
    if (!checkpoints->len)
        add_usual_checkpoints(checkpoints, budget, options->protocol.rules.initial > 0);
    while (checkpoints->len && g_array_index(checkpoints, size_t, checkpoints->len - 1) >= budget)
        g_array_set_size(checkpoints, checkpoints->len - 1);
    g_array_append_val(checkpoints, budget);
    options->protocol.schedule.checkpoints = (const size_t *)checkpoints->data;
    options->protocol.schedule.checkpoint_count = checkpoints->len;
}

void cli_simulate_options_clear(CliSimulateOptions *options)
{
    g_clear_pointer(&options->checkpoints, g_array_unref);
}
