/* The parts of the simulate command: its options, the methods that it compares, and its output. */
#pragma once

#include "assess/simulate.h"
#include "cli/setup_options.h"

/* Start with `g_auto(CliSimulateOptions) options = {0};`. */
typedef struct {
    FmProtocol protocol; /* without its truth, seed and checkpoints */
    FmTruthOptions truth;
    size_t budget;
    const char *const *methods;
    const char *plot;
    bool chart;
    bool whole;                      /* score the map */
    double purity;                   /* as typed, or 0 */
    const char *initial, *const *at; /* as typed: their ranges depend on other options */
    GArray *checkpoints;             /* of size_t */
} CliSimulateOptions;

void cli_add_simulate_options(CliParser *parser, CliSimulateOptions *options);
bool cli_simulate_resolve(CliSimulateOptions *options, GError **error);

/* Reads the truth into the options' protocol, and says what it has. `map` is filled if the whole
 * map is to be scored. */
bool cli_simulate_read_truth(CliSimulateOptions *options, const FmPool *pool,
                             const char *const *sources, FmTruth *truth, FmMapTruth *map,
                             GError **error);

/* Sets the protocol's checkpoints, for a pool that has `unlabeled` items to ask about. */
void cli_simulate_schedule(CliSimulateOptions *options, size_t unlabeled);

void cli_simulate_options_clear(CliSimulateOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliSimulateOptions, cli_simulate_options_clear)

/* One of the methods compared. */
typedef struct {
    char *name;
    GStrv words; /* which the setup borrows from */
    FmSetup setup;
    FmMatrix vectors; /* empty if an earlier method has the same */
} CliMethod;

/* A GPtrArray of CliMethod: those named or, without names, the method that the options give and
 * random selection. */
GPtrArray *cli_methods_read(const FmSetup *given, const char *const *names, GError **error);

typedef struct {
    const FmProtocol *protocol;
    const GPtrArray *methods;
    const FmCurvePoint *curves; /* as fm_simulate gives them */
    size_t items;               /* in a trial */
} CliResults;

/* The CSV on standard output, the curves on standard error if `chart`, and the SVG if named. */
bool cli_results_show(const CliResults *results, bool chart, const char *svg, GError **error);
