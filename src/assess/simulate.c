/* Methods that work on the same graph form a group. One task is one group in one trial: it builds
 * the graph once, and runs each of the group's methods on it. */
#include "assess/simulate.h"

#include "base/parallel.h"
#include "base/shared_progress.h"
#include "base/text.h"

#include <math.h>
#include <stdatomic.h>

/* Each task holds a graph, so memory and not the number of cores bounds how many run at once. */
enum {
    MAX_TASKS_AT_ONCE = 4
};

typedef struct {
    const FmProtocol *protocol;
    const FmComparedMethod *methods;
    size_t count;
    GPtrArray *groups; /* a GArray of method indices per group */
    FmScore *scores;   /* trials by methods by checkpoints */
    atomic_size_t next_task;
    FmSharedProgress progress; /* in queries */
} Simulation;

typedef struct {
    Simulation *simulation;
    size_t number; /* of the trial */
    const GArray *group;
    FmTrial trial;
} Task;

bool fm_simulate_check(const FmProtocol *protocol, GError **error)
{
    const FmTruth *truth = protocol->truth;
    const FmSampleRules *rules = &protocol->rules;
    const size_t needed = MAX(rules->per_class, rules->initial);
    g_autofree size_t *sizes = fm_truth_class_sizes(truth);
    for (size_t j = 0; j < truth->names->len; j++) {
        sizes[j] -= fm_trial_held_count(rules, sizes[j]);
        if (sizes[j] < needed)
            return fm_fail(
                error, FM_ERROR_INPUT,
                "class '%s' has %s item%s%s, and %s asks for %s; lower that, or leave the "
                "class out with --ignore",
                (const char *)truth->names->pdata[j], fm_text_count(sizes[j]).text,
                fm_text_plural(sizes[j]), rules->hold_out > 0 ? " after --hold-out" : "",
                rules->per_class ? "--per-class" : "--initial", fm_text_count(needed).text);
    }
    return true;
}

static bool share_graph(const FmComparedMethod *a, const FmComparedMethod *b)
{
    return a->vectors == b->vectors && fm_method_same_graph(&a->method, &b->method);
}

static GPtrArray *form_groups(const FmComparedMethod *methods, size_t count)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (; place < groups->len; place++) {
            const GArray *group = groups->pdata[place];
            if (share_graph(&methods[g_array_index(group, size_t, 0)], &methods[i]))
                break;
        }
        if (place == groups->len)
            g_ptr_array_add(groups, g_array_new(false, false, sizeof(size_t)));
        g_array_append_val(groups->pdata[place], i);
    }
    return groups;
}

static FmScore *scores_of(const Simulation *simulation, size_t trial, size_t index)
{
    const size_t points = simulation->protocol->schedule.checkpoint_count;
    return simulation->scores + (trial * simulation->count + index) * points;
}

static FmMethod method_in(const Task *task, size_t index)
{
    FmMethod method = task->simulation->methods[index].method;
    method.seed = task->simulation->protocol->seed + task->number;
    return method;
}

static void run_methods(void *data, size_t begin, size_t end, G_GNUC_UNUSED size_t worker)
{
    const Task *task = data;
    for (size_t i = begin; i < end; i++) {
        const size_t index = g_array_index(task->group, size_t, i);
        const FmMethod method = method_in(task, index);
        FmScore *scores = scores_of(task->simulation, task->number, index);
        GError *error = NULL;
        if (!fm_trial_run(&task->trial, &method, scores, &error))
            fm_shared_progress_fail(&task->simulation->progress, error);
    }
}

static void run_task(Simulation *simulation, size_t number, const GArray *group)
{
    const FmProtocol *protocol = simulation->protocol;
    const size_t first = g_array_index(group, size_t, 0);
    g_auto(FmTrialSample) sample =
        fm_trial_sample_new(protocol->truth, &protocol->rules, protocol->seed + number);
    const FmMatrix *vectors = simulation->methods[first].vectors;
    g_auto(FmMatrix) held = fm_matrix_gather(vectors, sample.held_ids, sample.held_count);
    g_auto(FmMatrix) sampled = {0};
    if (sample.items < vectors->rows) {
        sampled = fm_matrix_gather(vectors, sample.ids, sample.items);
        vectors = &sampled;
    }

    Task task = {.simulation = simulation, .number = number, .group = group};
    const FmMethod method = method_in(&task, first);
    GError *error = NULL;
    g_autoptr(FmGraph) graph = fm_method_build_graph(&method, vectors, NULL, &error);
    if (!graph) {
        fm_shared_progress_fail(&simulation->progress, error);
        return;
    }
    task.trial = (FmTrial){&sample,
                           vectors,
                           &held,
                           protocol->areas,
                           graph,
                           &protocol->schedule,
                           &simulation->progress};
    fm_parallel_for(group->len, 1, run_methods, &task);
}

static void run_tasks(void *data, G_GNUC_UNUSED size_t begin, G_GNUC_UNUSED size_t end,
                      G_GNUC_UNUSED size_t worker)
{
    Simulation *simulation = data;
    const size_t groups = simulation->groups->len;
    const size_t tasks = groups * simulation->protocol->trials;
    for (size_t task; !simulation->progress.error && (task = simulation->next_task++) < tasks;)
        run_task(simulation, task / groups, simulation->groups->pdata[task % groups]);
}

/* The mean and the standard deviation over the trials of the figure at `offset` in FmScore, leaving
 * out NaN. */
static double mean_of(const Simulation *simulation, size_t index, size_t point, size_t offset,
                      double *sd)
{
    double count = 0, mean = 0, squares = 0;
    for (size_t trial = 0; trial < simulation->protocol->trials; trial++) {
        double value;
        memcpy(&value, (const char *)&scores_of(simulation, trial, index)[point] + offset,
               sizeof value);
        if (isnan(value))
            continue;
        const double step = value - mean; /* Welford's update */
        mean += step / ++count;
        squares += step * (value - mean);
    }
    *sd = count > 1 ? sqrt(squares / (count - 1)) : NAN;
    return count > 0 ? mean : NAN;
}

static FmCurvePoint summarize(const Simulation *simulation, size_t index, size_t point)
{
    FmCurvePoint summary;
    for (size_t offset = 0; offset < sizeof(FmScore); offset += sizeof(double)) {
        double sd;
        const double mean = mean_of(simulation, index, point, offset, &sd);
        memcpy((char *)&summary.mean + offset, &mean, sizeof mean);
        memcpy((char *)&summary.sd + offset, &sd, sizeof sd);
    }
    return summary;
}

FmCurvePoint *fm_simulate(const FmProtocol *protocol, const FmComparedMethod *methods, size_t count,
                          const FmReporter *reporter, GError **error)
{
    const size_t points = protocol->schedule.checkpoint_count;
    const size_t budget = protocol->schedule.checkpoints[points - 1];
    g_autoptr(GPtrArray) groups = form_groups(methods, count);
    g_autofree FmScore *scores = g_new0(FmScore, protocol->trials * count * points);
    Simulation simulation = {
        .protocol = protocol,
        .methods = methods,
        .count = count,
        .groups = groups,
        .scores = scores,
        .progress = {reporter, "simulating", .total = budget * count * protocol->trials}};
    fm_parallel_for(MIN(groups->len * protocol->trials, MAX_TASKS_AT_ONCE), 1, run_tasks,
                    &simulation);
    if (!fm_shared_progress_finish(&simulation.progress, error))
        return NULL;

    FmCurvePoint *curves = g_new(FmCurvePoint, count * points);
    for (size_t i = 0; i < count * points; i++)
        curves[i] = summarize(&simulation, i / points, i % points);
    return curves;
}
