#include "tui/picture/render_queue.h"

#include "base/parallel.h"
#include "pool/view/composite.h"
#include "tui/picture/encode.h"
#include "tui/picture/encoded_image.h"
#include "tui/picture/overlay.h"
#include "tui/term/wakeup.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    READER_BYTES = 384 * MEGABYTE,
    BLOCK_BYTES = 48 * MEGABYTE,
    IMAGE_BYTES = 96 * MEGABYTE,
    LOW_PRIORITY = 19,
    MOST_VISIBLE_WORKERS = 8,
};

typedef struct {
    TuiRenderQueue *queue;
    TuiPriority priority;
    GAsyncQueue *requests; /* an empty one ends the thread */
    GThread *thread;
    FmReader *reader;
    atomic_bool cancelled; /* the request that is being rendered */
} Worker;

struct TuiRenderQueue {
    FmLruCache *blocks, *images, *failures;
    const FmPool *pool;
    size_t visible; /* the workers for what is visible; the one after them prefetches */
    Worker workers[MOST_VISIBLE_WORKERS + 1];
};

static void render(Worker *worker, GBytes *request)
{
    const TuiPictureSpec *spec = tui_request_spec(request);
    g_autoptr(GBytes) image = tui_render_queue_result(worker->queue, request);
    g_autoptr(GError) error = NULL;
    g_auto(FmPicture) picture = {0};
    if (image)
        return;
    fm_reader_set_composite(worker->reader, spec->composite);
    const TuiSize size = tui_spec_resolution(spec);
    if (fm_reader_picture(worker->reader, spec->item, spec->window, (size_t)size.width,
                          (size_t)size.height, &picture, &error)) {
        tui_overlay_apply(&picture, request);
        image = tui_encoded_image_new(&picture, spec, worker->queue->blocks, &worker->cancelled);
        if (image)
            fm_lru_put_bytes(worker->queue->images, request, image);
    } else {
        g_autoptr(GBytes) reason = g_bytes_new(error->message, strlen(error->message) + 1);
        fm_lru_put_bytes(worker->queue->failures, request, reason);
    }
}

static void *work(void *data)
{
    Worker *worker = data;
    if (worker->priority == TUI_PRIORITY_PREFETCH)
        setpriority(PRIO_PROCESS, (id_t)gettid(), LOW_PRIORITY);
    for (;;) {
        g_autoptr(GBytes) request = g_async_queue_pop(worker->requests);
        if (g_bytes_get_size(request) == 0)
            return NULL;
        worker->cancelled = false;
        render(worker, request);
        tui_wake();
    }
}

TuiRenderQueue *tui_render_queue_new(const FmPool *pool)
{
    tui_encode_init();
    TuiRenderQueue *queue = g_new0(TuiRenderQueue, 1);
    queue->blocks = fm_lru_new_for_bytes(BLOCK_BYTES);
    queue->images = fm_lru_new_for_bytes(IMAGE_BYTES);
    queue->failures = fm_lru_new_for_bytes(MEGABYTE);
    queue->pool = pool;
    queue->visible =
        MIN(MIN(fm_parallel_workers(), MOST_VISIBLE_WORKERS), fm_pool_source_count(pool));
    for (size_t i = 0; i <= queue->visible; i++) {
        Worker *worker = &queue->workers[i];
        worker->queue = queue;
        worker->priority = i < queue->visible ? TUI_PRIORITY_VISIBLE : TUI_PRIORITY_PREFETCH;
        worker->requests = g_async_queue_new();
        worker->reader =
            fm_reader_new(pool, READER_BYTES / (i < queue->visible ? queue->visible : 1));
        worker->thread = g_thread_new("render", work, worker);
    }
    return queue;
}

void tui_render_queue_free(TuiRenderQueue *queue)
{
    tui_render_queue_cancel(queue, TUI_PRIORITY_VISIBLE);
    tui_render_queue_cancel(queue, TUI_PRIORITY_PREFETCH);
    for (Worker *worker = queue->workers; worker <= queue->workers + queue->visible; worker++) {
        g_async_queue_push(worker->requests, g_bytes_new(NULL, 0));
        g_thread_join(worker->thread);
        g_async_queue_unref(worker->requests);
        fm_reader_free(worker->reader);
    }
    fm_lru_free(queue->blocks);
    fm_lru_free(queue->images);
    fm_lru_free(queue->failures);
    g_free(queue);
}

void tui_render_queue_add(TuiRenderQueue *queue, GBytes *request, TuiPriority priority)
{
    const size_t source = fm_pool_item(queue->pool, tui_request_spec(request)->item)->source;
    const size_t i = priority == TUI_PRIORITY_VISIBLE ? source % queue->visible : queue->visible;
    g_async_queue_push(queue->workers[i].requests, g_bytes_ref(request));
}

void tui_render_queue_cancel(TuiRenderQueue *queue, TuiPriority priority)
{
    for (Worker *worker = queue->workers; worker <= queue->workers + queue->visible; worker++) {
        if (worker->priority != priority)
            continue;
        for (GBytes *request; (request = g_async_queue_try_pop(worker->requests));)
            g_bytes_unref(request);
        worker->cancelled = true;
    }
}

GBytes *tui_render_queue_result(TuiRenderQueue *queue, GBytes *request)
{
    return fm_lru_get_bytes(queue->images, request);
}

GBytes *tui_render_queue_failure(TuiRenderQueue *queue, GBytes *request)
{
    return fm_lru_get_bytes(queue->failures, request);
}

void tui_render_queue_clear_failures(TuiRenderQueue *queue)
{
    fm_lru_remove_all(queue->failures);
}
