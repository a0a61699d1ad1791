/* What simulate is asked to do, apart from the methods. */
#include "base/limits.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/simulate.h"

enum {
    DEFAULT_BUDGET = 100,
    DEFAULT_TRIALS = 3,
    MAX_TRIALS = 1000,
    MAX_BATCH = 1000,
    MAX_CHECKPOINTS = 1000,
    SMALL_BUDGET = 20, /* up to this, every query is a checkpoint */
};

#define DEFAULT_PURITY 0.9

void cli_simulate_options_init(CliSimulateOptions *o)
{
    *o = (CliSimulateOptions){
        .table = {
            cli_text_option("truth", &o->truth, "PATH",
                            "A label array, a label file or class masks (default: class folders)"),
            cli_text_option("budget", &o->budget, "N", "Queries in each trial (default: 100)"),
            cli_text_option("trials", &o->trials, "T", "Trials to average (default: 3)"),
            cli_text_option("methods", &o->methods, "M,M", "Compare these methods; see below"),
            cli_text_option("at", &o->at, "N,N", "Score after these numbers of queries"),
            cli_text_option("classes", &o->classes, "A,B", "Use only these classes"),
            cli_text_option("ignore", &o->ignore, "A,B", "Leave out these classes or mask colours"),
            cli_text_option("purity", &o->purity, "P",
                            "The share of a patch that its mask class must cover (default: 0.9)"),
            cli_flag_option("unusable", &o->unusable,
                            "Keep the items without a class, and answer 'unusable' for them"),
            cli_text_option("per-class", &o->per_class, "N",
                            "Draw N items of each class for each trial"),
            cli_text_option("initial", &o->initial, "N",
                            "Start with N labels of each class (default: 0)"),
            cli_text_option("wrong", &o->wrong, "P", "Answer this share of the queries wrongly"),
            cli_text_option("batch", &o->batch, "K", "Choose K queries at a time, as next -n does"),
            cli_text_option("plot", &o->plot, "X.svg", "Write the curves as a picture"),
            cli_flag_option("chart", &o->chart,
                            "Draw the curves on standard error even if it is no terminal"),
        }};
}

void cli_simulate_options_clear(CliSimulateOptions *options)
{
    for (const GOptionEntry *option = options->table; option->long_name; option++)
        if (option->arg != G_OPTION_ARG_NONE)
            g_free(*(char **)option->arg_data);
}

static bool read_size(const char *option, const char *text, size_t least, size_t most,
                      size_t *value, GError **error)
{
    uint64_t number = *value;
    if (!cli_parse_count(option, text, least, most, &number, error))
        return false;
    *value = (size_t)number;
    return true;
}

/* Without --budget, the last checkpoint is the budget. */
static bool read_checkpoints(CliPlan *plan, const CliSimulateOptions *options, GError **error)
{
    g_auto(GStrv) words = g_strsplit(options->at, ",", -1);
    if (g_strv_length(words) > MAX_CHECKPOINTS)
        return fm_fail(error, FM_ERROR_USAGE, "--at takes at most %d numbers", MAX_CHECKPOINTS);
    const size_t most = options->budget ? plan->budget : FM_MAX_ITEMS;
    for (size_t i = 0, queries = 0; words[i]; i++) {
        const size_t before = queries;
        if (!read_size("--at", g_strstrip(words[i]), 0, most, &queries, error))
            return false;
        if (i && queries <= before)
            return fm_fail(error, FM_ERROR_USAGE, "--at takes rising numbers, as in 20,50,100");
        g_array_append_val(plan->checkpoints, queries);
        if (!options->budget)
            plan->budget = queries;
    }
    return true;
}

static bool check_plot(const char *path, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".svg") ||
           fm_fail(error, FM_ERROR_USAGE, "%s: --plot writes SVG; give a name that ends in .svg",
                   path);
}

bool cli_plan_read(CliPlan *plan, const CliSimulateOptions *o, GError **error)
{
    *plan = (CliPlan){
        .protocol = {.rules.keep_unknown = o->unusable,
                     .schedule.batch = 1,
                     .trials = DEFAULT_TRIALS},
        .only = o->classes ? g_strsplit(o->classes, ",", -1) : NULL,
        .ignored = o->ignore ? g_strsplit(o->ignore, ",", -1) : NULL,
        .budget = DEFAULT_BUDGET,
        .checkpoints = g_array_new(false, false, sizeof(size_t)),
    };
    plan->truth = (FmTruthOptions){o->truth, DEFAULT_PURITY, (const char *const *)plan->only,
                                   (const char *const *)plan->ignored};
    FmProtocol *protocol = &plan->protocol;
    FmSampleRules *rules = &protocol->rules;
    if (!read_size("--budget", o->budget, 0, FM_MAX_ITEMS, &plan->budget, error) ||
        !read_size("--trials", o->trials, 1, MAX_TRIALS, &protocol->trials, error) ||
        !read_size("--per-class", o->per_class, 1, FM_MAX_ITEMS, &rules->per_class, error) ||
        !read_size("--initial", o->initial, 0, rules->per_class ? rules->per_class : FM_MAX_ITEMS,
                   &rules->initial, error) ||
        !read_size("--batch", o->batch, 1, MAX_BATCH, &protocol->schedule.batch, error) ||
        !cli_parse_real("--wrong", o->wrong, 0, 1, &rules->wrong, error) ||
        !cli_parse_real("--purity", o->purity, FM_LEAST_PURITY, 1, &plan->truth.purity, error) ||
        (o->at && !read_checkpoints(plan, o, error)) || (o->plot && !check_plot(o->plot, error)))
        return false;
    return plan->budget || rules->initial ||
           fm_fail(error, FM_ERROR_USAGE, "no queries and no --initial labels; raise --budget");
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

void cli_plan_schedule(CliPlan *plan, size_t open)
{
    GArray *checkpoints = plan->checkpoints;
    if (plan->budget > open)
        cli_say("the pool is used up after %s queries", fm_text_count(open).text);
    const size_t budget = MIN(plan->budget, open);
    if (!checkpoints->len)
        add_usual_checkpoints(checkpoints, budget, plan->protocol.rules.initial > 0);
    while (checkpoints->len && g_array_index(checkpoints, size_t, checkpoints->len - 1) >= budget)
        g_array_set_size(checkpoints, checkpoints->len - 1);
    g_array_append_val(checkpoints, budget);
    plan->protocol.schedule.checkpoints = (const size_t *)checkpoints->data;
    plan->protocol.schedule.checkpoint_count = checkpoints->len;
}

void cli_plan_clear(CliPlan *plan)
{
    g_strfreev(plan->only);
    g_strfreev(plan->ignored);
    g_clear_pointer(&plan->checkpoints, g_array_unref);
}
