#include "session/verdicts.h"

#include "base/text.h"
#include "features/novelty.h"
#include "session/state.h"
#include "session/twins.h"

enum {
    ITEMS_A_REPORT = 49152,
    NOVEL_BY_CHANCE = 20, /* up to one item in this many is not worth a note */
};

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

/* The answer for each hash of pixels that has one; FM_NO_CLASS where what was said of its copies
 * differs. */
static GHashTable *answers_by_pixels(const FmSession *session)
{
    GHashTable *labels = g_hash_table_new(g_int64_hash, g_int64_equal);
    size_t count;
    const FmObservation *answers = fm_ledger_observations(session->ledger, &count);
    for (const FmObservation *answer = answers; count-- > 0; answer++) {
        if (!fm_label_is_final(answer->label))
            continue;
        void *hash = (void *)&fm_pool_item(session->pool, answer->item)->hash;
        void *earlier;
        const bool differs = g_hash_table_lookup_extended(labels, hash, NULL, &earlier) &&
                             GPOINTER_TO_INT(earlier) != answer->label;
        g_hash_table_insert(labels, hash, GINT_TO_POINTER(differs ? FM_NO_CLASS : answer->label));
    }
    const FmObservation *strikes = fm_ledger_strikes(session->ledger, &count);
    for (size_t i = 0; i < count; i++) {
        const void *hash = &fm_pool_item(session->pool, strikes[i].item)->hash;
        if (GPOINTER_TO_INT(g_hash_table_lookup(labels, hash)) == strikes[i].label)
            g_hash_table_remove(labels, hash);
    }
    return labels;
}

/* To the model a label is only evidence, but an exact copy needs no guess. */
static void cover_copies(const FmSession *session, const FmPool *pool, FmVerdict *verdicts)
{
    g_autoptr(GHashTable) labels = answers_by_pixels(session);
    for (size_t item = 0; item < fm_pool_size(pool); item++) {
        void *label;
        if (!verdicts[item].who &&
            g_hash_table_lookup_extended(labels, &fm_pool_item(pool, item)->hash, NULL, &label) &&
            GPOINTER_TO_INT(label) != FM_NO_CLASS)
            verdicts[item] = verdict_of((FmAnswer){.label = FM_NO_CLASS},
                                        &(FmPrediction){GPOINTER_TO_INT(label), 1});
    }
}

FmVerdict *fm_verdicts_of_session(FmSession *session, const FmReporter *reporter)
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
    for (size_t done = 0; done < count;) {
        const size_t part = MIN(count - done, ITEMS_A_REPORT);
        fm_model_predict(fm_session_model(session), open + done, part, FM_EFFORT_FINAL,
                         predictions + done);
        done += part;
        fm_report_progress(reporter, "predicting", done, count);
    }
    for (size_t i = 0; i < count; i++)
        verdicts[open[i]] = verdict_of(fm_ledger_answer(session->ledger, open[i]), &predictions[i]);
    if (count > 0)
        cover_copies(session, session->pool, verdicts);
    return verdicts;
}

/* The model places any vector among the pool's, however far it lies from all of them. */
static void discount_novelty(const FmSession *session, const FmMatrix *vectors,
                             FmPrediction *predictions, const FmReporter *reporter)
{
    size_t count, novel = 0;
    const FmObservation *answers = fm_ledger_observations(session->ledger, &count);
    g_autoptr(GArray) labeled = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        if (answers[i].label >= 0)
            g_array_append_val(labeled, answers[i].item);
    g_autofree float *weights =
        fm_novelty_weights(session->features, session->pool, session->vectors, labeled, vectors);
    for (size_t i = 0; i < vectors->rows; i++) {
        predictions[i].confidence *= weights[i];
        novel += weights[i] < 0.5F;
    }
    if (novel * NOVEL_BY_CHANCE > vectors->rows)
        fm_report_note(reporter,
                       "unlike the session's imagery, and so given a low confidence: %s of %s "
                       "item%s; 'fieldmark add' lets you label such imagery",
                       fm_text_count(novel).text, fm_text_count(vectors->rows).text,
                       fm_text_plural(vectors->rows));
}

FmVerdict *fm_verdicts_of_pool(FmSession *session, const FmPool *pool, const char *embeddings,
                               const FmReporter *reporter, GError **error)
{
    g_auto(FmMatrix) vectors = {0};
    if (!fm_session_vectorize(session, pool, 0, embeddings, &vectors, reporter, error))
        return NULL;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, vectors.rows);
    fm_model_predict_vectors(fm_session_model(session), &vectors, predictions);
    discount_novelty(session, &vectors, predictions, reporter);

    g_autofree uint32_t *twins = fm_twins_find(pool, session->pool);
    /* The model knows strike-outs by the session's own items. */
    g_autoptr(GArray) strikes = fm_twins_strikes(session->ledger, session->pool, pool);
    for (size_t i = 0; i < strikes->len; i++) {
        const uint32_t item = g_array_index(strikes, FmObservation, i).item;
        fm_model_predict(fm_session_model(session), &twins[item], 1, FM_EFFORT_FINAL,
                         &predictions[item]);
    }
    FmVerdict *verdicts = g_new(FmVerdict, vectors.rows);
    for (size_t item = 0; item < vectors.rows; item++)
        verdicts[item] =
            verdict_of(twins[item] == FM_NO_ITEM ? (FmAnswer){.label = FM_NO_CLASS}
                                                 : fm_ledger_answer(session->ledger, twins[item]),
                       &predictions[item]);
    cover_copies(session, pool, verdicts);
    return verdicts;
}
