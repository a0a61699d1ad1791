/* LLGC's closed form is F = QY, where Q = (I - alpha S)^-1 and Y has a 1 for each label. So a label
 * adds its item's column of Q to its class's column of F, in place, and nothing is solved again.
 *
 * The ridge has no such update. With live effort it is the survey's, which lags a few labels
 * behind; with final effort it is fitted to all. belief.c joins the two. */
#include "learn/llgc.h"

#include "graph/graph_private.h"
#include "learn/column.h"
#include "learn/final.h"
#include "learn/leave_out.h"
#include "learn/memo.h"
#include "learn/surveyor.h"

struct FmLlgc {
    const FmModelState *state;
    FmKernel kernel;
    FmSurveyor *surveyor;
    FmColumn *columns[FM_MAX_CLASSES]; /* of F, by class id; NULL until needed */
    FmColumn *fresh;                   /* the labels from `surveyed` on, of all classes */
    size_t surveyed;

    /* Set by a fit. */
    FmBalance balance;
    const float *values[FM_MAX_CLASSES]; /* by slot */
    FmEffort effort;

    /* By one with live effort. */
    const FmSurvey *survey;
    FmMemo *memo; /* of the survey's ridge */
    const float *fresh_values;

    FmFinal *final; /* NULL once the labels have changed */
};

static void *create(const FmModelState *state)
{
    FmLlgc *llgc = g_new0(FmLlgc, 1);
    llgc->state = state;
    llgc->kernel = fm_kernel_new(state->vectors, &state->graph->centres);
    llgc->surveyor = fm_surveyor_new(state, &llgc->kernel);
    llgc->fresh = fm_column_new(state->graph);
    return llgc;
}

static void destroy(void *self)
{
    FmLlgc *llgc = self;
    fm_surveyor_free(llgc->surveyor);
    for (size_t id = 0; id < FM_MAX_CLASSES; id++)
        fm_column_free(llgc->columns[id]);
    fm_column_free(llgc->fresh);
    fm_memo_free(llgc->memo);
    fm_final_free(llgc->final);
    g_free(llgc);
}

static void observe(void *self, FmObservation label)
{
    FmLlgc *llgc = self;
    if (!llgc->columns[label.label])
        llgc->columns[label.label] = fm_column_new(llgc->state->graph);
    fm_column_add(llgc->columns[label.label], label.item);
    fm_column_add(llgc->fresh, label.item);
    fm_final_free(g_steal_pointer(&llgc->final));
}

static void retract(void *self, FmObservation label)
{
    FmLlgc *llgc = self;
    fm_column_remove(llgc->columns[label.label], label.item);
    if (llgc->surveyed > llgc->state->label_count)
        llgc->surveyed--;
    else
        fm_column_remove(llgc->fresh, label.item);
    fm_final_free(g_steal_pointer(&llgc->final));
}

static void fit_live(FmLlgc *llgc)
{
    bool changed;
    llgc->survey = fm_surveyor_current(llgc->surveyor, &changed);
    if (changed) {
        fm_memo_free(llgc->memo);
        llgc->memo = fm_memo_new(llgc->survey->ridge);
    }
    const FmObservation *labels = llgc->state->labels;
    while (llgc->surveyed < llgc->survey->label_count)
        fm_column_remove(llgc->fresh, labels[llgc->surveyed++].item);
    while (llgc->surveyed > llgc->survey->label_count)
        fm_column_add(llgc->fresh, labels[--llgc->surveyed].item);
    llgc->fresh_values = fm_column_values(llgc->fresh);
}

static void fit(void *self, FmEffort effort)
{
    FmLlgc *llgc = self;
    fm_balance_from_counts(&llgc->balance, llgc->state->class_counts, llgc->state->classes);
    for (size_t j = 0; j < llgc->balance.count; j++)
        llgc->values[j] = fm_column_values(llgc->columns[llgc->balance.id[j]]);
    llgc->effort = effort;
    if (effort == FM_EFFORT_LIVE)
        fit_live(llgc);
    else if (!llgc->final)
        llgc->final = fm_final_new(llgc->state, &llgc->kernel);
}

static void expect(void *self, const uint32_t *items, size_t count)
{
    fm_memo_expect(((FmLlgc *)self)->memo, items, count);
}

static void read_column(const float *values, const FmSparseRows *blend, size_t count, float *out)
{
    if (blend)
        fm_column_blend(values, blend, out);
    else
        memcpy(out, values, count * sizeof *out);
}

static FmBelief read_rows(const FmLlgc *llgc, const FmSparseRows *blend)
{
    const size_t count = blend ? blend->rows : llgc->state->graph->nodes;
    FmBelief belief = fm_belief_new(llgc->balance.count, count);
    for (size_t j = 0; j < llgc->balance.count; j++)
        read_column(llgc->values[j], blend, count, fm_matrix_row(&belief.values, j));
    if (llgc->effort == FM_EFFORT_LIVE)
        read_column(llgc->fresh_values, blend, count, belief.fresh);
    return belief;
}

static void find_chances(const FmLlgc *llgc, FmBelief *belief, const FmMatrix *outputs,
                         const FmRidge *ridge, float sharpness)
{
    fm_belief_score(belief, &llgc->balance, outputs, &ridge->balance);
    fm_belief_calibrate(belief, sharpness, llgc->state->graph->spread.mean);
}

FmBelief fm_llgc_believe(const FmLlgc *llgc, const FmSparseRows *blend, const FmMatrix *outputs)
{
    FmBelief belief = read_rows(llgc, blend);
    find_chances(llgc, &belief, outputs, llgc->survey->ridge, llgc->survey->sharpness);
    return belief;
}

static FmBelief believe_live(const FmLlgc *llgc, const FmSubjects *subjects)
{
    g_auto(FmMatrix) outputs =
        subjects->items ? fm_memo_outputs(llgc->memo, subjects->items, subjects->vectors.rows)
                        : fm_ridge_apply(llgc->survey->ridge, &subjects->vectors);
    return fm_llgc_believe(llgc, &subjects->blend, &outputs);
}

static FmBelief believe_final(const FmLlgc *llgc, const FmSubjects *subjects)
{
    const FmFinal *final = llgc->final;
    FmBelief belief = read_rows(llgc, &subjects->blend);
    g_auto(FmMatrix) outputs = fm_final_outputs(final, subjects, &belief.values, &llgc->balance);
    find_chances(llgc, &belief, &outputs, final->ridge, final->sharpness);
    return belief;
}

static void score(const void *self, const FmSubjects *subjects, double *scores)
{
    const FmLlgc *llgc = self;
    const size_t count = subjects->vectors.rows;
    g_auto(FmBelief) belief = llgc->effort == FM_EFFORT_LIVE ? believe_live(llgc, subjects)
                                                             : believe_final(llgc, subjects);
    memset(scores, 0, count * llgc->state->classes * sizeof *scores);
    for (size_t j = 0; j < llgc->balance.count; j++)
        for (size_t i = 0; i < count; i++)
            scores[i * llgc->state->classes + (size_t)llgc->balance.id[j]] =
                fm_matrix_row(&belief.values, j)[i];
}

static float confidence(G_GNUC_UNUSED const void *self, const double *scores, size_t best)
{
    return (float)scores[best];
}

static void support(void *self, float *margins)
{
    const FmLlgc *llgc = self;
    const FmModelState *state = llgc->state;
    fm_leave_out_leads(state->graph, &llgc->kernel, state->labels, state->label_count, margins);
}

const FmLearnerType fm_llgc = {
    .create = create,
    .destroy = destroy,
    .observe = observe,
    .retract = retract,
    .fit = fit,
    .expect = expect,
    .score = score,
    .confidence = confidence,
    .support = support,
};

const FmBalance *fm_llgc_balance(const FmLlgc *llgc)
{
    return &llgc->balance;
}

const FmSurvey *fm_llgc_survey(const FmLlgc *llgc)
{
    return llgc->survey;
}

const float *fm_llgc_column(const FmLlgc *llgc, size_t slot)
{
    return llgc->values[slot];
}
