#include "session/final_labels.h"

#include "base/random.h"
#include "base/text.h"
#include "features/novelty.h"
#include "session/item_matching.h"
#include "session/session_private.h"

enum {
    ITEMS_PER_REPORT = 1 << 19,
    NOVEL_BY_CHANCE = 20, /* up to one item in this many is not worth a note */
};

static const FmPrediction NOT_PREDICTED = {FM_NO_CLASS, -1};

FmFinalLabel fm_final_label(FmAnswer answer, const FmPrediction *prediction)
{
    if (answer.label >= 0)
        return (FmFinalLabel){FM_ORIGIN_HUMAN, answer.label, 1, answer.who, answer.time, NULL};
    if (answer.label == FM_UNUSABLE)
        return (FmFinalLabel){FM_ORIGIN_UNUSABLE, FM_NO_CLASS, 0, answer.who, answer.time, NULL};
    FmPrediction most = {.label = FM_NO_CLASS};
    if (answer.parts)
        most.label = fm_parts_majority(answer.parts, &most.confidence);
    if (most.label != FM_NO_CLASS)
        prediction = &most;
    const FmPrediction guess =
        prediction && prediction->label >= 0 ? *prediction : (FmPrediction){.label = FM_NO_CLASS};
    if (answer.label == FM_MIXED)
        return (FmFinalLabel){FM_ORIGIN_MIXED, guess.label, guess.confidence,
                              answer.who,      answer.time, answer.parts};
    return (FmFinalLabel){.origin = guess.label >= 0 ? FM_ORIGIN_PREDICTED : FM_ORIGIN_NONE,
                          .class_id = guess.label,
                          .confidence = guess.confidence};
}

/* The answer for each hash of pixels that has one; FM_NO_CLASS where what was said of its copies
 * differs. */
static GHashTable *answers_by_pixels(const FmSession *session)
{
    GHashTable *labels = g_hash_table_new(g_int64_hash, g_int64_equal);
    size_t count;
    const FmObservation *answers = fm_labels_observations(session->labels, &count);
    for (const FmObservation *answer = answers; count-- > 0; answer++) {
        if (answer->label < 0 && answer->label != FM_UNUSABLE)
            continue;
        void *hash = (void *)&fm_pool_item(session->pool, answer->item)->hash;
        void *earlier;
        const bool differs = g_hash_table_lookup_extended(labels, hash, NULL, &earlier) &&
                             GPOINTER_TO_INT(earlier) != answer->label;
        g_hash_table_insert(labels, hash, GINT_TO_POINTER(differs ? FM_NO_CLASS : answer->label));
    }
    const FmObservation *strikes = fm_labels_strikes(session->labels, &count);
    for (size_t i = 0; i < count; i++) {
        const void *hash = &fm_pool_item(session->pool, strikes[i].item)->hash;
        if (GPOINTER_TO_INT(g_hash_table_lookup(labels, hash)) == strikes[i].label)
            g_hash_table_remove(labels, hash);
    }
    return labels;
}

/* To the model a label is only evidence, but an exact copy needs no guess. */
static void label_exact_copies(const FmSession *session, const FmPool *pool, FmFinalLabel *finals)
{
    g_autoptr(GHashTable) labels = answers_by_pixels(session);
    for (size_t item = 0; item < fm_pool_size(pool); item++) {
        void *label;
        if (!finals[item].who &&
            g_hash_table_lookup_extended(labels, &fm_pool_item(pool, item)->hash, NULL, &label) &&
            GPOINTER_TO_INT(label) != FM_NO_CLASS)
            finals[item] = fm_final_label((FmAnswer){.label = FM_NO_CLASS},
                                          &(FmPrediction){GPOINTER_TO_INT(label), 1});
    }
}

static bool needs_prediction(const FmSession *session, uint32_t item)
{
    const int32_t label = fm_labels_answer(session->labels, item).label;
    return label < 0 && label != FM_UNUSABLE;
}

/* Of all that predictions depend on. An audit's answers are not among it. */
static uint64_t hash_of_evidence(const FmSession *session)
{
    uint64_t hash = session->strikes_hash;
    for (size_t i = 0; i < session->labels->evidence->len; i++) {
        const FmObservation known = g_array_index(session->labels->evidence, FmObservation, i);
        if (known.label >= 0)
            hash = fm_random_hash(fm_random_hash(hash, known.item), (uint64_t)known.label);
    }
    return hash;
}

void fm_final_labels_prepare(FmSession *session, const FmReporter *reporter)
{
    FmModel *model = fm_session_model(session);
    const size_t items = session->labels->item_count;
    const uint64_t hash = hash_of_evidence(session);
    if (!session->predictions || hash != session->predictions_hash) {
        session->predictions = g_renew(FmPrediction, session->predictions, items);
        session->predictions_hash = hash;
        for (size_t item = 0; item < items; item++)
            session->predictions[item] = NOT_PREDICTED;
    }
    g_autofree uint32_t *missing = g_new(uint32_t, items);
    size_t count = 0;
    for (uint32_t item = 0; item < items; item++)
        if (session->predictions[item].confidence < 0 && needs_prediction(session, item))
            missing[count++] = item;

    g_autofree FmPrediction *predictions = g_new(FmPrediction, MIN(count, ITEMS_PER_REPORT));
    for (size_t done = 0; done < count;) {
        const size_t part = MIN(count - done, ITEMS_PER_REPORT);
        fm_reporter_progress(reporter, "predicting", done, count);
        fm_model_predict(model, missing + done, part, FM_EFFORT_FINAL, predictions);
        for (size_t i = 0; i < part; i++)
            session->predictions[missing[done++]] = predictions[i];
    }
    fm_reporter_progress(reporter, "predicting", count, count);
}

FmFinalLabel *fm_final_labels_of_session(FmSession *session, const FmReporter *reporter)
{
    if (session->model)
        fm_final_labels_prepare(session, reporter);
    FmFinalLabel *finals = g_new(FmFinalLabel, session->labels->item_count);
    for (uint32_t item = 0; item < session->labels->item_count; item++)
        finals[item] = fm_final_label(fm_labels_answer(session->labels, item),
                                      session->model ? &session->predictions[item] : NULL);
    if (session->model)
        label_exact_copies(session, session->pool, finals);
    return finals;
}

/* The model places any vector among the pool's, however far it lies from all of them. */
static void discount_novelty(const FmSession *session, const FmMatrix *vectors,
                             FmPrediction *predictions, const FmReporter *reporter)
{
    size_t count, novel = 0;
    const FmObservation *answers = fm_labels_observations(session->labels, &count);
    g_autoptr(GArray) labeled = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        if (answers[i].label >= 0)
            g_array_append_val(labeled, answers[i].item);
    g_autofree float *weights =
        fm_novelty_weights(session->features, session->pool, &session->vectors, labeled, vectors);
    for (size_t i = 0; i < vectors->rows; i++) {
        predictions[i].confidence *= weights[i];
        novel += weights[i] < 0.5F;
    }
    if (novel * NOVEL_BY_CHANCE > vectors->rows)
        fm_reporter_note(reporter,
                         "unlike the session's imagery, and so given a low confidence: %s of %s "
                         "item%s; 'fieldmark add' lets you label such imagery",
                         fm_text_count(novel).text, fm_text_count(vectors->rows).text,
                         fm_text_plural(vectors->rows));
}

FmFinalLabel *fm_final_labels_of_pool(FmSession *session, const FmPool *pool,
                                      const char *embeddings, const FmReporter *reporter,
                                      GError **error)
{
    g_auto(FmMatrix) vectors = {0};
    if (!fm_session_vectorize(session, pool, 0, embeddings, &vectors, reporter, error))
        return NULL;
    g_autofree FmPrediction *predictions = g_new(FmPrediction, vectors.rows);
    fm_model_predict_vectors(fm_session_model(session), &vectors, predictions);
    discount_novelty(session, &vectors, predictions, reporter);

    g_autoptr(GArray) index = fm_item_index_new(pool);
    g_autoptr(GArray) own_index = fm_item_index_new(session->pool);
    g_autofree uint32_t *matches = fm_items_match(index, own_index);
    /* The model knows strike-outs by the session's own items. */
    g_autoptr(GArray) strikes = fm_strikes_on_copies(session->labels, session->pool, pool);
    for (size_t i = 0; i < strikes->len; i++) {
        const uint32_t item = g_array_index(strikes, FmObservation, i).item;
        fm_model_predict(fm_session_model(session), &matches[item], 1, FM_EFFORT_FINAL,
                         &predictions[item]);
    }
    FmFinalLabel *finals = g_new(FmFinalLabel, vectors.rows);
    for (size_t item = 0; item < vectors.rows; item++)
        finals[item] = fm_final_label(matches[item] == FM_NO_ITEM
                                          ? (FmAnswer){.label = FM_NO_CLASS}
                                          : fm_labels_answer(session->labels, matches[item]),
                                      &predictions[item]);
    label_exact_copies(session, pool, finals);
    return finals;
}
