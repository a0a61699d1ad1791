/* The final label of every item of a pool, given or predicted: what an export writes. */
#pragma once

#include "session/session.h"

typedef enum {
    FM_ORIGIN_NONE,
    FM_ORIGIN_HUMAN,
    FM_ORIGIN_PREDICTED,
    FM_ORIGIN_UNUSABLE,
    FM_ORIGIN_MIXED, /* the class is the model's or, if it was split, that of most of it */
    FM_ORIGINS,
} FmOrigin;

typedef struct {
    FmOrigin origin;
    int32_t class_id;    /* or FM_NO_CLASS */
    float confidence;    /* 1 for a person's label */
    const char *who;     /* NULL unless a person answered; lives as long as the session */
    int64_t time;        /* of that answer, in milliseconds since 1970 */
    const FmPart *parts; /* as in FmAnswer; they last until the session changes */
} FmFinalLabel;

/* What an answer and a prediction, which may be NULL, come to. */
FmFinalLabel fm_final_label(FmAnswer answer, const FmPrediction *prediction);

/* One final label per item of the session's pool, for the caller to free. A person's answer wins.
 * An exact copy of a labeled item is predicted as its class, and one of an unusable item has none.
 * In a session that was opened without its model, nothing is predicted. */
FmFinalLabel *fm_final_labels_of_session(FmSession *session, const FmReporter *reporter);

/* The slow part of that: predicts each item that lacks a class. The session keeps the predictions
 * until the model learns something. Needs FM_OPEN_MODEL. */
void fm_final_labels_prepare(FmSession *session, const FmReporter *reporter);

/* One final label per item of another pool, made by fm_pool_new_like. `embeddings` is as in
 * fm_features_apply. An item with the very pixels of an answered one gets that answer. */
FmFinalLabel *fm_final_labels_of_pool(FmSession *session, const FmPool *pool,
                                      const char *embeddings, const FmReporter *reporter,
                                      GError **error);
