/* Writing a session anew from memory, when its file is lost. */
#include "base/atomic_file.h"
#include "session/session_private.h"

/* Events on imagery that someone added after the pool was read are left as gaps. */
static bool write_log(const FmSession *session, GError **error)
{
    const int64_t items = (int64_t)fm_pool_size(session->pool);
    bool done = fm_store_append_records(session->store, session->records, error);
    for (size_t known = 0; done && known < session->labels->events->len; known++) {
        const FmEvent *event = fm_labels_event(session->labels, known + 1);
        const bool is_of_pool = event->kind == FM_EVENT_IMAGERY
                                    ? event->target <= items
                                    : event->item == FM_NO_ITEM || event->item < items;
        if (is_of_pool && event->kind != FM_EVENT_LOST)
            done = fm_store_append_events(session->store, known, event, 1, error);
    }
    for (size_t i = 0; done && i < session->changes->len; i++)
        done = fm_store_write_change(session->store, g_array_index(session->changes, FmChange, i),
                                     error);
    return done;
}

bool fm_session_rescue(const FmSession *session, const char *path, GError **error)
{
    g_auto(FmAtomicFile) file = {0};
    if (!fm_atomic_file_begin(&file, path, error))
        return false;
    FmSession copy = *session;
    copy.store = fm_store_create(file.path, path, error);
    const bool written = copy.store && fm_store_begin(copy.store, true, error) &&
                         fm_session_write_settings(&copy, error) &&
                         fm_session_write_imagery(&copy, 0, error) && write_log(&copy, error) &&
                         fm_store_commit(copy.store, error);
    fm_store_free(copy.store);
    return written && fm_atomic_file_publish(&file, false, error);
}
