/* The parts of the simulate command: its options, the methods that it compares, and its output. */
#pragma once

#include "assess/simulate.h"
#include "cli/setup_options.h"

/* The options' text, as typed. */
typedef struct {
    char *truth, *classes, *ignore, *purity;
    char *methods, *budget, *at, *trials, *per_class, *initial, *wrong, *batch, *plot;
    gboolean unusable, chart;
    GOptionEntry table[16];
} CliSimulateOptions;

/* Points the table, for cli_parse, at the fields. */
void cli_simulate_options_init(CliSimulateOptions *options);
void cli_simulate_options_clear(CliSimulateOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliSimulateOptions, cli_simulate_options_clear)

/* The options as numbers and lists. Start with `g_auto(CliPlan) plan = {0};`. */
typedef struct {
    FmProtocol protocol; /* without its truth, seed and checkpoints */
    FmTruthOptions truth;
    GStrv only, ignored;
    size_t budget;
    GArray *checkpoints; /* of size_t */
} CliPlan;

bool cli_plan_read(CliPlan *plan, const CliSimulateOptions *options, GError **error);

/* Sets the protocol's checkpoints, for a pool that has `open` items to ask about. */
void cli_plan_schedule(CliPlan *plan, size_t open);

void cli_plan_clear(CliPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliPlan, cli_plan_clear)

/* One of the methods compared. */
typedef struct {
    char *name;
    GStrv words; /* which the setup borrows from */
    FmSetup setup;
    FmMatrix vectors; /* empty if an earlier rival has the same */
} CliMethod;

/* A GPtrArray of CliMethod: those in `list`, or without one the method that the options give and
 * random selection. */
GPtrArray *cli_methods_read(const CliSetupOptions *options, const char *list, GError **error);

typedef struct {
    const FmProtocol *protocol;
    const GPtrArray *rivals;
    const FmCurvePoint *curves; /* as fm_simulate gives them */
    size_t items;               /* in a trial */
} CliResults;

/* The CSV on standard output, the curves on standard error if `chart`, and the SVG if named. */
bool cli_results_show(const CliResults *results, bool chart, const char *svg, GError **error);
