#include "assess/trial.h"

#include "session/session.h"

#include <math.h>

typedef struct {
    const FmTrialSample *sample;
    const FmMatrix *held_vectors;
    FmSession *session;
    int32_t *answers; /* for each item; FM_NO_CLASS until it is asked */
    bool *found;      /* for each class */
    size_t labels, unclear;
    uint32_t *batch; /* chosen together; those from `next` on are still to be answered */
    size_t next, chosen;
} Run;

typedef struct {
    size_t seen, right;
} Tally;

static void count(Tally *tally, bool right)
{
    tally->seen++;
    tally->right += right;
}

static double share(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

static double mean_share(const Tally *tallies, size_t classes)
{
    double sum = 0;
    size_t present = 0;
    for (size_t j = 0; j < classes; j++) {
        if (tallies[j].seen) {
            sum += share(tallies[j].right, tallies[j].seen);
            present++;
        }
    }
    return sum * share(1, present);
}

static FmMapScore score_map(const Run *run, const FmPrediction *predictions)
{
    const FmTrialSample *sample = run->sample;
    if (!sample->map)
        return (FmMapScore){NAN, NAN};
    g_autofree FmFinalLabel *finals = g_new0(FmFinalLabel, fm_pool_size(sample->map->pool));
    for (size_t i = 0; i < sample->items; i++)
        finals[sample->ids[i]] =
            fm_final_label((FmAnswer){.label = run->answers[i]}, &predictions[i]);
    return fm_map_truth_score(sample->map, finals);
}

/* They are predicted as `apply` predicts new imagery. */
static double score_held_out(const Run *run)
{
    const FmTrialSample *sample = run->sample;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, sample->held_count);
    fm_model_predict_vectors(fm_session_model(run->session), run->held_vectors, predictions);
    size_t right = 0;
    for (size_t i = 0; i < sample->held_count; i++)
        right += predictions[i].label == sample->held_truth[i];
    return share(right, sample->held_count);
}

static FmScore score(const Run *run)
{
    const FmTrialSample *sample = run->sample;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, sample->items);
    fm_model_predict(fm_session_model(run->session), NULL, sample->items, FM_EFFORT_FINAL,
                     predictions);

    Tally all = {0}, sure = {0};
    g_autofree Tally *by_class = g_new0(Tally, sample->classes);
    for (size_t i = 0; i < sample->items; i++) {
        if (run->answers[i] != FM_NO_CLASS || sample->truth[i] == FM_NO_CLASS)
            continue;
        const bool right = predictions[i].label == sample->truth[i];
        count(&all, right);
        count(&by_class[sample->truth[i]], right);
        if (predictions[i].confidence >= FM_SURE)
            count(&sure, right);
    }

    FmScore result = {
        .labels = (double)run->labels,
        .accuracy = share(all.right, all.seen),
        .balanced = mean_share(by_class, sample->classes),
        .sure_share = share(sure.seen, all.seen),
        .sure_accuracy = share(sure.right, sure.seen),
        .held_out_accuracy = score_held_out(run),
        .map = score_map(run, predictions),
        .unclear = sample->map
                       ? share(run->unclear, run->labels + run->unclear - sample->initial_count)
                       : NAN,
    };
    for (size_t j = 0; j < sample->classes; j++)
        result.classes_found += run->found[j];
    return result;
}

static bool submit_answers(Run *run, const FmObservation *answers, size_t length, FmReason reason,
                           GError **error)
{
    for (size_t i = 0; i < length; i++) {
        run->answers[answers[i].item] = answers[i].label;
        run->unclear += answers[i].label < 0;
        run->labels += answers[i].label >= 0;
        if (answers[i].label == run->sample->truth[answers[i].item])
            run->found[answers[i].label] = true;
    }
    return !length || fm_session_answer(run->session, answers, length, reason, error);
}

/* One query is chosen as the screen chooses it, and several as `next -n` does. */
static bool choose(Run *run, size_t wanted, GError **error)
{
    run->next = 0;
    if (wanted > 1) {
        run->chosen = fm_session_peek(run->session, run->batch, wanted);
        return true;
    }
    FmQuery query;
    if (!fm_session_next(run->session, &query, error))
        return false;
    run->batch[0] = query.item;
    run->chosen = query.item != FM_NO_ITEM;
    return true;
}

static bool ask(Run *run, size_t batch, GError **error)
{
    if (run->next == run->chosen && !choose(run, batch, error))
        return false;
    if (!run->chosen)
        return true;
    const uint32_t item = run->batch[run->next++];
    return submit_answers(run, &(FmObservation){item, run->sample->answers[item]}, 1,
                          FM_REASON_QUERY, error);
}

bool fm_trial_run(const FmTrial *trial, const FmMethod *method, FmScore *scores, GError **error)
{
    const FmTrialSample *sample = trial->sample;
    const FmSchedule *schedule = trial->schedule;
    g_autoptr(FmSession) session =
        fm_session_open_transient(method, trial->graph, trial->vectors, sample->classes, error);
    g_autofree int32_t *answers = g_new(int32_t, sample->items);
    for (size_t i = 0; i < sample->items; i++)
        answers[i] = FM_NO_CLASS;
    g_autofree bool *found = g_new0(bool, sample->classes);
    g_autofree uint32_t *batch = g_new(uint32_t, schedule->batch);
    Run run = {.sample = sample,
               .held_vectors = trial->held_vectors,
               .session = session,
               .answers = answers,
               .found = found,
               .batch = batch};
    if (!session)
        return false;
    float *areas = trial->areas ? g_new(float, sample->items) : NULL;
    for (size_t i = 0; areas && i < sample->items; i++)
        areas[i] = trial->areas[sample->ids[i]];
    fm_model_take_areas(fm_session_model(session), areas);
    if (!submit_answers(&run, sample->initial, sample->initial_count, FM_REASON_IMPORT, error))
        return false;

    for (size_t point = 0, queries = 0; point < schedule->checkpoint_count; point++) {
        for (; queries < schedule->checkpoints[point]; queries++) {
            if (!ask(&run, schedule->batch, error))
                return false;
            fm_shared_progress_advance(trial->progress, 1);
        }
        scores[point] = score(&run);
    }
    return true;
}
