/* The inside of a session, for the files in session/. */
#pragma once

#include "features/features.h"
#include "session/labels/log_replay.h"
#include "session/session.h"
#include "store/store.h"

#define FM_VECTORS_ARRAY "vectors"

/* The model's view of a fixed sample of the pool, as of one revision. */
typedef struct {
    size_t count;
    uint32_t *items;
    int32_t *labels;
    size_t revision;
} FmPoolSample;

struct FmSession {
    char *path;
    const char *annotator; /* interned */
    FmStore *store;
    int claims; /* a descriptor of the file, for item_claims.c; -1 unless it is open for writing */
    FmLabelState *labels;
    GArray *records; /* with FM_OPEN_RESCUABLE: the FmLogRecord that came from other sessions */

    FmMethod method;
    const char *extractor;
    FmPool *pool;
    bool displaced;
    int version; /* fm_store_version, when the pool was read */

    /* With FM_OPEN_MODEL. A transient session, which has no pool, borrows the vectors. */
    FmFeatures *features;
    FmMatrix vectors;
    FmGraph *graph;
    FmModel *model;
    size_t model_revision;
    uint64_t strikes_hash;     /* of the strike-outs that the model has been told of */
    FmPrediction *predictions; /* by item, for final_labels.c; or NULL */
    uint64_t predictions_hash; /* of the evidence that they were made from */

    FmPoolSample sample;
    GArray *changes;      /* FmChange */
    size_t saved_changes; /* the rest go into the next transaction */
};

/* A session with nothing in it but its name and its annotator. */
FmSession *fm_session_new(const char *path, const char *who, GError **error);

/* Starts the log of a new store, with its items and the classes `names`, which may be NULL. */
bool fm_session_start_log(FmSession *session, size_t items, const char *const *names,
                          GError **error);

/* The session's method and extractor, in its store. */
bool fm_session_read_settings(FmSession *session, GError **error);
bool fm_session_write_settings(const FmSession *session, GError **error);

/* Writes the pool from `first_item` on, and every array, inside the caller's transaction. */
bool fm_session_write_imagery(FmSession *session, size_t first_item, GError **error);

/* The folder that a session's paths are relative to. The file need not exist yet. */
char *fm_session_folder(const char *path, GError **error);

/* fm_features_apply, with the session's features. */
bool fm_session_vectorize(const FmSession *session, const FmPool *pool, size_t first,
                          const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                          GError **error);

/* The items that others have on show, ascending, as uint32_t. */
GArray *fm_session_claimed(const FmSession *session);

/* Whether an item is not among those, and had its pixels when they were last looked at. */
bool fm_session_is_available(const FmSession *session, GArray *claimed, uint32_t item);
