#include "session/create.h"

#include "base/atomic_file.h"
#include "base/text.h"
#include "session/transaction.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static const size_t ALWAYS_REFIT = 50000; /* items */
static const double REFIT_GROWTH = 1.05;

/* Writes the pool from `first_item` on, and every array, inside the caller's transaction. */
static bool write_imagery(FmSession *session, size_t first_item, GError **error)
{
    g_autoptr(FmNamedArrays) arrays = fm_arrays_new();
    fm_pool_save(session->pool, arrays);
    fm_features_save(session->features, arrays);
    fm_arrays_lend_matrix(arrays, FM_VECTORS_ARRAY, &session->own_vectors);
    fm_graph_save(session->own_graph, arrays);
    return fm_store_write_catalog(session->store, session->pool, first_item, error) &&
           fm_store_write_arrays(session->store, arrays, error);
}

static bool check_is_free(const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s: is a folder; name the new session file first, then the imagery", path);
    return fm_fail(error, FM_ERROR_INPUT,
                   "%s: exists already; resume it with 'fieldmark label', or choose another name",
                   path);
}

/* Tried in memory, so that a bad name is refused before the long work. */
static bool check_classes(const char *path, const char *const *classes, GError **error)
{
    g_autoptr(FmSession) trial = fm_session_new(path, NULL, error);
    return trial && (trial->store = fm_store_create(NULL, path, error)) &&
           fm_session_start_log(trial, 1, classes, error);
}

static bool learn_pool(FmSession *session, const FmSetup *setup, const FmReporter *reporter,
                       GError **error)
{
    if (!fm_pool_scan(session->pool, setup->sources, &setup->scan, reporter, error) ||
        !fm_method_check_size(&setup->method, fm_pool_size(session->pool), error))
        return false;
    session->features =
        fm_features_fit(session->pool, &setup->features, &session->own_vectors, reporter, error);
    if (session->features)
        session->own_graph =
            fm_method_build_graph(&setup->method, &session->own_vectors, reporter, error);
    return session->own_graph != NULL;
}

static bool write_new_file(FmSession *session, const char *file, const FmMethod *method,
                           const char *const *classes, GError **error)
{
    session->store = fm_store_create(file, session->path, error);
    const bool written = session->store && fm_store_begin_write(session->store, error) &&
                         fm_store_write_settings(session->store, method,
                                                 fm_features_extractor(session->features), error) &&
                         write_imagery(session, 0, error) &&
                         fm_store_commit(session->store, error) &&
                         fm_session_start_log(session, fm_pool_size(session->pool), classes, error);
    g_clear_pointer(&session->store, fm_store_free);
    return written;
}

bool fm_session_create(const char *path, const FmSetup *setup, const char *const *classes,
                       const FmReporter *reporter, GError **error)
{
    g_auto(FmAtomicFile) draft = {0};
    if (!check_is_free(path, error) || !check_classes(path, classes, error) ||
        !fm_atomic_file_begin(&draft, path, error))
        return false;
    g_autofree char *folder = fm_session_folder(path, error);
    if (!folder)
        return false;

    g_autoptr(FmSession) session = fm_session_new(path, NULL, error);
    session->pool = fm_pool_new(folder);
    if (!learn_pool(session, setup, reporter, error) ||
        !write_new_file(session, draft.path, &setup->method, classes, error) ||
        !check_is_free(path, error))
        return false;

    /* SQLite would play the journal of a deleted session of this name into the new one. */
    g_autofree char *journal = g_strconcat(path, "-journal", NULL);
    unlink(journal);
    if (!fm_atomic_file_publish(&draft, false, error))
        return false;
    fm_reporter_note(reporter, "%s: %s items, %s features", path,
                     fm_text_count(fm_pool_size(session->pool)).text,
                     fm_features_extractor(session->features));
    return true;
}

/* Begins a step that writes the pool, which nobody else must have added to meanwhile. */
static bool begin_rewrite(FmTransaction *step, FmSession *session, GError **error)
{
    if (!fm_transaction_begin(step, session, error))
        return false;
    step->for_good = true;
    return !fm_session_outgrown(session) ||
           fm_fail(error, FM_ERROR_IO, "%s: someone added imagery meanwhile; run this again",
                   session->path);
}

/* Fitting reads every item again. A large pool does so only when its size passes a power of
 * REFIT_GROWTH, which many small additions reach as surely as a large one. */
static bool is_due_for_refit(size_t before, size_t after)
{
    return before <= ALWAYS_REFIT || floor(log((double)after) / log(REFIT_GROWTH)) >
                                         floor(log((double)before) / log(REFIT_GROWTH));
}

/* Replaces the features and all vectors by those that a new session would have. */
static bool refit(FmSession *session, const char *embeddings, const FmReporter *reporter,
                  GError **error)
{
    const bool embedded = g_str_equal(session->extractor, FM_EMBEDDINGS);
    const FmFeatureOptions options = {.kind = embedded && embeddings ? NULL : session->extractor,
                                      .paper = session->method.paper,
                                      .embeddings = embeddings,
                                      .seed = session->method.seed};
    FmMatrix vectors = {0};
    FmFeatures *features = fm_features_fit(session->pool, &options, &vectors, reporter, error);
    if (!features)
        return false;
    fm_features_free(session->features);
    fm_matrix_clear(&session->own_vectors);
    session->features = features;
    session->own_vectors = vectors;
    return true;
}

/* Gives the items from `first` on their vectors. Where the earlier items' pixels or embeddings
 * cannot be had, the stored features serve. */
static bool vectorize_more(FmSession *session, size_t first, const char *embeddings,
                           const FmReporter *reporter, GError **error)
{
    g_autoptr(GError) obstacle = NULL;
    if (is_due_for_refit(first, fm_pool_size(session->pool)) &&
        refit(session, embeddings, reporter, &obstacle))
        return true;
    g_auto(FmMatrix) more = {0};
    if (!fm_session_vectorize(session, session->pool, first, embeddings, &more, reporter, error))
        return false;
    fm_matrix_append(&session->own_vectors, &more);
    if (obstacle && fm_features_depend_on_pool(session->features))
        fm_reporter_note(reporter, "the features stay as they were fitted: %s",
                         embeddings
                             ? "fitting them again takes the embeddings of the earlier items too"
                             : obstacle->message);
    return true;
}

static bool learn_more(FmSession *session, size_t first, const char *embeddings,
                       const FmReporter *reporter, GError **error)
{
    g_clear_pointer(&session->model, fm_model_free);
    g_clear_pointer(&session->own_graph, fm_graph_free);
    if (!fm_method_check_size(&session->method, fm_pool_size(session->pool), error) ||
        !vectorize_more(session, first, embeddings, reporter, error))
        return false;
    session->own_graph =
        fm_method_build_graph(&session->method, &session->own_vectors, reporter, error);
    return session->own_graph != NULL;
}

bool fm_session_add(const char *path, const char *const *sources, const FmScanOptions *scan,
                    const char *embeddings, const FmReporter *reporter, GError **error)
{
    g_autoptr(FmSession) session =
        fm_session_open(path, NULL, FM_OPEN_WRITE | FM_OPEN_MODEL, error);
    if (!session || !fm_session_verify(session, reporter, error))
        return false;
    const size_t before = fm_pool_size(session->pool);
    if (!fm_pool_scan(session->pool, sources, scan, reporter, error))
        return false;
    const size_t after = fm_pool_size(session->pool);
    if (after == before) {
        fm_reporter_note(reporter, "%s: nothing new to add", path);
        return true;
    }

    g_auto(FmTransaction) step = {0};
    if (!learn_more(session, before, embeddings, reporter, error) ||
        !begin_rewrite(&step, session, error) || !write_imagery(session, before, error))
        return false;
    fm_transaction_add(&step, FM_EVENT_IMAGERY)->target = (int64_t)after;
    if (!fm_transaction_commit(&step, error))
        return false;
    fm_reporter_note(reporter, "%s: %s item%s added, %s in all", path,
                     fm_text_count(after - before).text, fm_text_plural(after - before),
                     fm_text_count(after).text);
    return true;
}

bool fm_session_relink(const char *path, const char *folder, const FmReporter *reporter,
                       GError **error)
{
    g_autoptr(FmSession) session = fm_session_open(path, NULL, FM_OPEN_WRITE, error);
    size_t relinked = 0;
    if (!session || !fm_pool_relink(session->pool, folder, &relinked, reporter, error))
        return false;

    g_auto(FmTransaction) step = {0};
    if (!begin_rewrite(&step, session, error) ||
        !fm_store_write_catalog(session->store, session->pool, fm_pool_size(session->pool),
                                error) ||
        !fm_transaction_commit(&step, error))
        return false;
    const size_t lost = fm_pool_lost(session->pool)->len;
    if (relinked)
        fm_reporter_note(reporter, "%s: %s file%s found again", path, fm_text_count(relinked).text,
                         fm_text_plural(relinked));
    else if (lost == 0)
        fm_reporter_note(reporter, "%s: every file is where it was", path);
    return lost == 0 ||
           fm_fail(
               error, FM_ERROR_INPUT,
               "%s: nothing there has the pixels of %s item%s, still set aside; try another folder",
               folder, fm_text_count(lost).text, fm_text_plural(lost));
}
