/* Opening a session file, following its log, and closing it. */
#include "base/text.h"
#include "pool/item_geometry.h"
#include "session/transaction.h"

FmSession *fm_session_new(const char *path, const char *who, GError **error)
{
    g_autofree char *annotator =
        fm_text_clean_name(who ? who : g_get_user_name(), "annotator's", error);
    if (!annotator)
        return NULL;
    FmSession *session = g_new(FmSession, 1);
    *session = (FmSession){
        .path = g_strdup(path),
        .annotator = g_intern_string(annotator),
        .claims = {.file = -1},
        .changes = g_array_new(false, false, sizeof(FmChange)),
    };
    return session;
}

void fm_session_free(FmSession *session)
{
    if (!session)
        return;
    fm_store_free(session->store);
    fm_claims_close(&session->claims);
    fm_model_free(session->model);
    fm_graph_free(session->own_graph);
    fm_matrix_clear(&session->own_vectors);
    fm_features_free(session->features);
    fm_pool_free(session->pool);
    fm_labels_free(session->labels);
    g_free(session->sample.items);
    g_free(session->sample.labels);
    g_array_unref(session->changes);
    g_free(session->path);
    g_free(session);
}

char *fm_session_folder(const char *path, GError **error)
{
    g_autofree char *file = realpath(path, NULL);
    g_autofree char *named = g_path_get_dirname(file ? file : path);
    char *folder = realpath(named, NULL);
    if (!folder)
        fm_fail_errno(error, named);
    return folder;
}

static bool is_same_event(const FmEvent *read, const FmEvent *known)
{
    return read->time == known->time && read->by == known->by &&
           (known->kind == FM_EVENT_LOST ||
            (read->item == known->item && read->kind == known->kind));
}

/* The log only grows, so a file that lacks the last event that we know has been overwritten. */
bool fm_session_refresh(FmSession *session, GError **error)
{
    FmLabelState *labels = session->labels;
    const size_t known = labels->events->len, again = MIN(known, 1);
    session->displaced = !fm_store_check_path(session->store, error);
    if (session->displaced)
        return false;
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(FmEvent));
    g_autoptr(GError) cause = NULL;
    if (!fm_store_read_events(session->store, known - again, events, &cause) &&
        (known == 0 || cause->code != FM_ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    const FmEvent *read = (const FmEvent *)events->data;
    session->displaced = known > 0 && (cause || events->len == 0 ||
                                       !is_same_event(read, fm_labels_event(labels, known)));
    if (session->displaced)
        return fm_fail(error, FM_ERROR_IO, "%s was overwritten while open; quit and start again",
                       session->path);
    if (events->len > again)
        fm_labels_append(labels, read + again, events->len - again);
    return true;
}

bool fm_session_displaced(const FmSession *session)
{
    return session->displaced;
}

/* The modules that check the arrays do not know the file's name. */
static bool name_the_file(const FmSession *session, GError **error)
{
    g_prefix_error(error, "%s: ", session->path);
    return false;
}

static bool read_pool(FmSession *session, FmNamedArrays *arrays, GError **error)
{
    g_autofree char *folder = fm_session_folder(session->path, error);
    if (!folder)
        return false;
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(FmSource));
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(FmItem));
    if (!fm_store_read_catalog(session->store, sources, items, error)) {
        for (size_t i = 0; i < sources->len; i++)
            fm_source_clear(&g_array_index(sources, FmSource, i));
        return false;
    }
    session->pool =
        fm_pool_load(folder, g_steal_pointer(&sources), g_steal_pointer(&items), arrays, error);
    return session->pool || name_the_file(session, error);
}

/* All that is needed is copied in one transaction, so that a writer waits only for the copying. */
static bool read_file(FmSession *session, const char *pattern, FmNamedArrays *arrays,
                      GError **error)
{
    FmStore *store = session->store;
    if (!fm_store_begin_read(store, error) ||
        !fm_settings_read(store, &session->method, &session->extractor, error) ||
        !fm_store_read_arrays(store, pattern, arrays, error) ||
        !read_pool(session, arrays, error) ||
        !fm_store_read_changes(store, session->changes, error))
        return false;
    session->saved_changes = session->changes->len;
    session->labels = fm_labels_new(fm_pool_size(session->pool));
    if (!fm_session_refresh(session, error) || !fm_store_version(store, &session->version, error) ||
        !fm_store_commit(store, error))
        return false;
    return session->labels->logged_items == fm_pool_size(session->pool) ||
           fm_store_damaged(session->store, "items", error);
}

static bool load_model(FmSession *session, FmNamedArrays *arrays, GError **error)
{
    session->vectors = &session->own_vectors;
    if (!fm_arrays_take_matrix(arrays, FM_VECTORS_ARRAY, &session->own_vectors, error))
        return false;
    if (session->vectors->rows != fm_pool_size(session->pool) || session->vectors->columns == 0)
        return fm_arrays_damaged(error, FM_VECTORS_ARRAY);

    session->features = fm_features_load(session->extractor, arrays, error);
    if (session->features)
        session->own_graph = fm_graph_load(arrays, session->vectors, error);
    if (session->own_graph)
        session->model =
            fm_model_new(&session->method, session->own_graph, session->vectors, error);
    if (session->model)
        fm_model_take_areas(session->model, fm_pool_region_areas(session->pool));
    return session->model != NULL;
}

FmSession *fm_session_open(const char *path, const char *who, FmOpenFlags flags, GError **error)
{
    g_autoptr(FmSession) session = fm_session_new(path, who, error);
    if (!session)
        return NULL;
    session->store = fm_store_open(path, flags & FM_OPEN_WRITE, error);
    if (!session->store ||
        (flags & FM_OPEN_WRITE && !fm_claims_open(&session->claims, path, error)))
        return NULL;

    session->writable = flags & FM_OPEN_WRITE;
    g_autoptr(FmNamedArrays) arrays = fm_arrays_new();
    if (!read_file(session, flags & FM_OPEN_MODEL ? "*" : "pool.*", arrays, error))
        return NULL;
    if (flags & FM_OPEN_MODEL && !load_model(session, arrays, error)) {
        name_the_file(session, error);
        return NULL;
    }
    return g_steal_pointer(&session);
}

/* Stamps only save time, so they are dropped if anyone has written since the pool was read: that
 * may have been `add` or `relink`. */
static bool save_stamps(FmSession *session, GError **error)
{
    g_auto(FmTransaction) step = {0};
    int version = 0;
    if (!fm_transaction_begin(&step, session, error) ||
        !fm_store_version(session->store, &version, error))
        return false;
    return version != session->version ||
           (fm_store_write_catalog(session->store, session->pool, fm_pool_size(session->pool),
                                   error) &&
            fm_transaction_commit(&step, error));
}

bool fm_session_verify(FmSession *session, const FmReporter *reporter, GError **error)
{
    fm_labels_report_lost(session->labels, session->path, reporter);
    const bool restamped = fm_pool_verify(session->pool, reporter);
    const size_t lost = fm_pool_lost(session->pool)->len;
    fm_pool_report_lost(session->pool, reporter);
    if (lost > 0)
        fm_reporter_note(
            reporter,
            "%s item%s set aside, with any labels kept; put the originals back, or find them with "
            "`fieldmark relink SESSION FOLDER`",
            fm_text_count(lost).text, fm_text_plural(lost));
    return !restamped || !session->writable || save_stamps(session, error);
}

bool fm_session_recheck(FmSession *session, uint32_t item)
{
    fm_pool_recheck_lost(session->pool);
    return item == FM_NO_ITEM || fm_pool_recheck(session->pool, item);
}

bool fm_session_start_log(FmSession *session, size_t items, const char *const *names,
                          GError **error)
{
    session->labels = fm_labels_new(items);
    g_auto(FmTransaction) step = {0};
    if (!fm_transaction_begin(&step, session, error))
        return false;
    step.permanent = true;
    fm_transaction_add(&step, FM_EVENT_IMAGERY)->target = (int64_t)items;
    return (!names || fm_transaction_add_classes(&step, names, error)) &&
           fm_transaction_commit(&step, error);
}

FmSession *fm_session_open_transient(const FmMethod *method, const FmGraph *graph,
                                     const FmMatrix *vectors, size_t classes, GError **error)
{
    g_auto(GStrv) names = g_new0(char *, classes + 1);
    for (size_t i = 0; i < classes; i++)
        names[i] = g_strdup_printf("%zu", i);

    g_autoptr(FmSession) session = fm_session_new("simulation", "truth", error);
    session->method = *method;
    session->vectors = vectors;
    session->store = fm_store_create(NULL, session->path, error);
    if (!session->store ||
        !fm_session_start_log(session, vectors->rows, (const char *const *)names, error))
        return NULL;
    session->model = fm_model_new(method, graph, vectors, error);
    return session->model ? g_steal_pointer(&session) : NULL;
}

bool fm_session_open_network(FmSession *session, const char *model, GError **error)
{
    return fm_features_open_model(session->features, session->pool, model, error);
}

bool fm_session_vectorize(const FmSession *session, const FmPool *pool, size_t first,
                          const char *embeddings, FmMatrix *vectors, const FmReporter *reporter,
                          GError **error)
{
    return fm_features_apply(session->features, pool, first, embeddings, vectors, reporter,
                             error) &&
           (vectors->columns == session->vectors->columns ||
            fm_store_damaged(session->store, "features", error));
}
