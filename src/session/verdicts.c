#include "session/verdicts.h"

#include "session/state.h"
#include "session/twins.h"

static FmVerdict verdict_of(FmAnswer answer, const FmPrediction *prediction)
{
    if (answer.label >= 0)
        return (FmVerdict){FM_ORIGIN_HUMAN, answer.label, 1, answer.who, answer.time};
    if (answer.label == FM_UNUSABLE)
        return (FmVerdict){FM_ORIGIN_UNUSABLE, FM_NO_CLASS, 0, answer.who, answer.time};
    if (prediction && prediction->label >= 0)
        return (FmVerdict){FM_ORIGIN_PREDICTED, prediction->label, prediction->confidence, NULL, 0};
    return (FmVerdict){.origin = FM_ORIGIN_NONE, .class_id = FM_NO_CLASS};
}

FmVerdict *fm_verdicts_of_session(FmSession *session)
{
    const size_t items = session->ledger->item_count;
    FmVerdict *verdicts = g_new(FmVerdict, items);
    g_autofree uint32_t *open = g_new(uint32_t, items);
    size_t count = 0;
    for (uint32_t item = 0; item < items; item++) {
        verdicts[item] = verdict_of(fm_ledger_answer(session->ledger, item), NULL);
        if (session->model && verdicts[item].origin == FM_ORIGIN_NONE)
            open[count++] = item;
    }

    g_autofree FmPrediction *predictions = g_new(FmPrediction, count);
    if (count > 0)
        fm_model_predict(fm_session_model(session), open, count, FM_EFFORT_FINAL, predictions);
    for (size_t i = 0; i < count; i++)
        verdicts[open[i]] = verdict_of(fm_ledger_answer(session->ledger, open[i]), &predictions[i]);
    return verdicts;
}

FmVerdict *fm_verdicts_of_pool(FmSession *session, const FmPool *pool, const char *embeddings,
                               const FmReporter *reporter, GError **error)
{
    g_auto(FmMatrix) vectors = {0};
    if (!fm_session_vectorize(session, pool, 0, embeddings, &vectors, reporter, error))
        return NULL;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, vectors.rows);
    fm_model_predict_vectors(fm_session_model(session), &vectors, predictions);

    g_autofree uint32_t *twins = fm_twins_find(pool, session->pool);
    FmVerdict *verdicts = g_new(FmVerdict, vectors.rows);
    for (size_t item = 0; item < vectors.rows; item++)
        verdicts[item] =
            verdict_of(twins[item] == FM_NO_ITEM ? (FmAnswer){.label = FM_NO_CLASS}
                                                 : fm_ledger_answer(session->ledger, twins[item]),
                       &predictions[item]);
    return verdicts;
}
