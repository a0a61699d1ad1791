/* Entrants that work on the same graph form a group. A heat is one group in one trial: it builds
 * the graph once and runs each member on it. */
#include "assess/simulate.h"

#include "base/parallel.h"
#include "base/text.h"

#include <math.h>
#include <stdatomic.h>

/* Each heat holds a graph, so memory and not the number of cores bounds how many run at once. */
enum {
    MAX_LANES = 4
};

typedef struct {
    const FmProtocol *protocol;
    const FmComparedMethod *entrants;
    size_t count;
    GPtrArray *groups; /* a GArray of entrants' indices each */
    FmScore *scores;   /* trials by entrants by checkpoints */
    const FmReporter *reporter;
    atomic_size_t next_heat, queries;
    _Atomic(GError *) error; /* the first */
} Contest;

typedef struct {
    Contest *contest;
    size_t number; /* of the trial */
    const GArray *group;
    FmTrial trial;
} Heat;

bool fm_simulate_check(const FmProtocol *protocol, GError **error)
{
    const FmTruth *truth = protocol->truth;
    const FmSampleRules *rules = &protocol->rules;
    const size_t needed = MAX(rules->per_class, rules->initial);
    g_autofree size_t *sizes = fm_truth_class_sizes(truth);
    for (size_t j = 0; j < truth->names->len; j++)
        if (sizes[j] < needed)
            return fm_fail(error, FM_ERROR_INPUT,
                           "class '%s' has %s item%s, and %s asks for %s; lower that, or leave the "
                           "class out with --ignore",
                           (const char *)truth->names->pdata[j], fm_text_count(sizes[j]).text,
                           fm_text_plural(sizes[j]), rules->per_class ? "--per-class" : "--initial",
                           fm_text_count(needed).text);
    return true;
}

static bool share_graph(const FmComparedMethod *a, const FmComparedMethod *b)
{
    return a->vectors == b->vectors && fm_method_same_graph(&a->method, &b->method);
}

static GPtrArray *form_groups(const FmComparedMethod *entrants, size_t count)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (; place < groups->len; place++) {
            const GArray *group = groups->pdata[place];
            if (share_graph(&entrants[g_array_index(group, size_t, 0)], &entrants[i]))
                break;
        }
        if (place == groups->len)
            g_ptr_array_add(groups, g_array_new(false, false, sizeof(size_t)));
        g_array_append_val(groups->pdata[place], i);
    }
    return groups;
}

static void keep_first_error(Contest *contest, GError *error)
{
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&contest->error, &none, error))
        g_error_free(error);
}

static void count_query(void *data)
{
    Contest *contest = data;
    const FmSchedule *schedule = &contest->protocol->schedule;
    const size_t budget = schedule->checkpoints[schedule->checkpoint_count - 1];
    fm_reporter_progress(contest->reporter, "simulating", ++contest->queries,
                         budget * contest->count * contest->protocol->trials);
}

static FmScore *scores_of(const Contest *contest, size_t trial, size_t entrant)
{
    const size_t points = contest->protocol->schedule.checkpoint_count;
    return contest->scores + (trial * contest->count + entrant) * points;
}

static FmMethod method_in(const Heat *heat, size_t entrant)
{
    FmMethod method = heat->contest->entrants[entrant].method;
    method.seed = heat->contest->protocol->seed + heat->number;
    return method;
}

static void run_members(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Heat *heat = data;
    for (size_t i = begin; i < end; i++) {
        const size_t entrant = g_array_index(heat->group, size_t, i);
        const FmMethod method = method_in(heat, entrant);
        FmScore *scores = scores_of(heat->contest, heat->number, entrant);
        GError *error = NULL;
        if (!fm_trial_run(&heat->trial, &method, scores, &error))
            keep_first_error(heat->contest, error);
    }
}

static void run_heat(Contest *contest, size_t number, const GArray *group)
{
    const FmProtocol *protocol = contest->protocol;
    const size_t first = g_array_index(group, size_t, 0);
    g_auto(FmTrialSample) draw =
        fm_trial_sample_new(protocol->truth, &protocol->rules, protocol->seed + number);
    const FmMatrix *vectors = contest->entrants[first].vectors;
    g_auto(FmMatrix) drawn = {0};
    if (draw.items < vectors->rows) {
        drawn = fm_matrix_gather(vectors, draw.ids, draw.items);
        vectors = &drawn;
    }

    Heat heat = {.contest = contest, .number = number, .group = group};
    const FmMethod method = method_in(&heat, first);
    GError *error = NULL;
    g_autoptr(FmGraph) graph = fm_method_build_graph(&method, vectors, NULL, &error);
    if (!graph) {
        keep_first_error(contest, error);
        return;
    }
    heat.trial = (FmTrial){&draw, vectors, graph, &protocol->schedule, count_query, contest};
    fm_parallel_for(group->len, 1, run_members, &heat);
}

static void run_lane(void *data, G_GNUC_UNUSED size_t begin, G_GNUC_UNUSED size_t end,
                     G_GNUC_UNUSED size_t worker)
{
    Contest *contest = data;
    const size_t groups = contest->groups->len;
    const size_t heats = groups * contest->protocol->trials;
    for (size_t heat; !contest->error && (heat = contest->next_heat++) < heats;)
        run_heat(contest, heat / groups, contest->groups->pdata[heat % groups]);
}

/* Welford's running mean and variance, of the values that are not NaN. */
typedef struct {
    double count, mean, squares;
} Moments;

static void add(Moments *moments, double value)
{
    if (isnan(value))
        return;
    const double step = value - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (value - moments->mean);
}

static double mean(Moments moments)
{
    return moments.count > 0 ? moments.mean : NAN;
}

static FmCurvePoint summarize(const Contest *contest, size_t entrant, size_t point)
{
    Moments labels = {0}, accuracy = {0}, balanced = {0}, found = {0}, sure = {0}, sure_right = {0};
    for (size_t trial = 0; trial < contest->protocol->trials; trial++) {
        const FmScore *score = &scores_of(contest, trial, entrant)[point];
        add(&labels, score->labels);
        add(&accuracy, score->accuracy);
        add(&balanced, score->balanced);
        add(&found, score->classes_found);
        add(&sure, score->sure_share);
        add(&sure_right, score->sure_accuracy);
    }
    return (FmCurvePoint){
        {mean(labels), mean(accuracy), mean(balanced), mean(found), mean(sure), mean(sure_right)},
        accuracy.count > 1 ? sqrt(accuracy.squares / (accuracy.count - 1)) : NAN,
    };
}

FmCurvePoint *fm_simulate(const FmProtocol *protocol, const FmComparedMethod *entrants,
                          size_t count, const FmReporter *reporter, GError **error)
{
    const size_t points = protocol->schedule.checkpoint_count;
    g_autoptr(GPtrArray) groups = form_groups(entrants, count);
    g_autofree FmScore *scores = g_new0(FmScore, protocol->trials * count * points);
    Contest contest = {.protocol = protocol,
                       .entrants = entrants,
                       .count = count,
                       .groups = groups,
                       .scores = scores,
                       .reporter = reporter};
    fm_parallel_for(MIN(groups->len * protocol->trials, MAX_LANES), 1, run_lane, &contest);
    if (contest.error) {
        g_propagate_error(error, contest.error);
        return NULL;
    }

    FmCurvePoint *curves = g_new(FmCurvePoint, count * points);
    for (size_t i = 0; i < count * points; i++)
        curves[i] = summarize(&contest, i / points, i % points);
    return curves;
}
