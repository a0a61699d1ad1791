/* Opening a session file, following its log, and closing it. */
#include "base/text.h"
#include "pool/item_geometry.h"
#include "session/transaction.h"

#include <fcntl.h>
#include <unistd.h>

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
        .claims = -1,
        .changes = g_array_new(false, false, sizeof(FmChange)),
    };
    return session;
}

void fm_session_free(FmSession *session)
{
    if (!session)
        return;
    fm_store_free(session->store);
    /* After the store: closing any descriptor of a file drops the process's POSIX locks on it. */
    if (session->claims >= 0)
        close(session->claims);
    fm_model_free(session->model);
    fm_graph_free(session->graph);
    if (session->pool)
        fm_matrix_clear(&session->vectors);
    fm_features_free(session->features);
    fm_pool_free(session->pool);
    fm_labels_free(session->labels);
    g_clear_pointer(&session->records, g_array_unref);
    g_free(session->predictions);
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

/* Only an exchange brings records. Labeling needs none, so it goes on if they cannot be read. */
static void refresh_records(FmSession *session, const FmEvent *events, size_t count)
{
    while (count > 0 && events[count - 1].kind != FM_EVENT_EXCHANGE)
        count--;
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(FmLogRecord));
    if (count > 0 && fm_store_read_records(session->store, records, NULL)) {
        g_array_unref(session->records);
        session->records = g_steal_pointer(&records);
    }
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
    if (events->len == again)
        return true;
    fm_labels_append(labels, read + again, events->len - again);
    if (session->records)
        refresh_records(session, read + again, events->len - again);
    return true;
}

/* All that is needed is copied in one transaction, so that a writer waits only for the copying. */
static bool read_file(FmSession *session, const char *pattern, FmNamedArrays *arrays,
                      GArray *sources, GArray *items, GError **error)
{
    FmStore *store = session->store;
    if (!fm_store_begin(store, false, error) || !fm_session_read_settings(session, error) ||
        !fm_store_read_imagery(store, pattern, arrays, sources, items, error) ||
        !fm_store_read_changes(store, session->changes, error))
        return false;
    session->saved_changes = session->changes->len;
    session->labels = fm_labels_new(items->len);
    return fm_session_refresh(session, error) &&
           fm_store_version(store, &session->version, error) && fm_store_commit(store, error) &&
           (session->labels->logged_items == items->len || fm_store_damaged(store, "items", error));
}

static bool load_model(FmSession *session, FmNamedArrays *arrays, GError **error)
{
    FmMatrix *vectors = &session->vectors;
    if (!fm_arrays_take_matrix(arrays, FM_VECTORS_ARRAY, vectors, error))
        return false;
    if (vectors->rows != fm_pool_size(session->pool) || vectors->columns == 0)
        return fm_arrays_damaged(error, FM_VECTORS_ARRAY);
    if (!(session->features = fm_features_load(session->extractor, arrays, error)) ||
        !(session->graph = fm_graph_load(arrays, vectors, error)) ||
        !(session->model = fm_model_new(&session->method, session->graph, vectors, error)))
        return false;
    fm_model_take_areas(session->model, fm_pool_region_areas(session->pool));
    return true;
}

FmSession *fm_session_open(const char *path, const char *who, FmOpenFlags flags, GError **error)
{
    g_autoptr(FmSession) session = fm_session_new(path, who, error);
    if (!session || !(session->store = fm_store_open(path, flags & FM_OPEN_WRITE, error)))
        return NULL;
    if (flags & FM_OPEN_WRITE && (session->claims = open(path, O_RDWR | O_CLOEXEC)) < 0) {
        fm_fail_errno(error, path);
        return NULL;
    }
    if ((flags & FM_OPEN_RESCUABLE) == FM_OPEN_RESCUABLE)
        session->records = g_array_new(false, false, sizeof(FmLogRecord));
    g_autoptr(FmNamedArrays) arrays = fm_arrays_new();
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(FmSource));
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(FmItem));
    g_array_set_clear_func(sources, (GDestroyNotify)fm_source_clear);
    g_autofree char *folder = fm_session_folder(path, error);
    if (!folder ||
        !read_file(session, flags & FM_OPEN_MODEL ? "*" : "pool.*", arrays, sources, items, error))
        return NULL;
    session->pool =
        fm_pool_load(folder, g_steal_pointer(&sources), g_steal_pointer(&items), arrays, error);
    if (session->pool && (!(flags & FM_OPEN_MODEL) || load_model(session, arrays, error)))
        return g_steal_pointer(&session);
    g_prefix_error(error, "%s: ", path); /* which the modules that check the arrays do not know */
    return NULL;
}

/* Stamps only save time, so they are dropped if anyone has written since the pool was read: that
 * may have been `add` or `relink`. */
static bool save_stamps(FmSession *session, GError **error)
{
    g_auto(FmTransaction) step = fm_transaction_begin(session);
    int version = 0;
    return fm_transaction_check(&step, error) &&
           fm_store_version(session->store, &version, error) &&
           (version != session->version ||
            (fm_store_write_catalog(session->store, session->pool, fm_pool_size(session->pool),
                                    error) &&
             fm_store_commit(session->store, error)));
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
    return !restamped || session->claims < 0 || save_stamps(session, error);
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
    g_auto(FmTransaction) step = fm_transaction_begin(session);
    step.permanent = true;
    fm_transaction_add(&step, FM_EVENT_IMAGERY, FM_NO_ITEM, FM_NO_CLASS)->target = (int64_t)items;
    fm_transaction_add_classes(&step, names);
    return fm_transaction_commit(&step, error);
}

FmSession *fm_session_open_transient(const FmMethod *method, const FmGraph *graph,
                                     const FmMatrix *vectors, size_t classes, GError **error)
{
    g_auto(GStrv) names = g_new0(char *, classes + 1);
    for (size_t i = 0; i < classes; i++)
        names[i] = g_strdup_printf("%zu", i);

    g_autoptr(FmSession) session = fm_session_new("simulation", "truth", error);
    session->method = *method;
    session->vectors = *vectors;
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
           (vectors->columns == session->vectors.columns ||
            fm_store_damaged(session->store, "features", error));
}
