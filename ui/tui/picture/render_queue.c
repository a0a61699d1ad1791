#include "tui/picture/render_queue.h"

#include "tui/picture/encode.h"
#include "tui/picture/encoded_image.h"
#include "tui/picture/overlay.h"
#include "tui/term/wakeup.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    READER_BYTES = 384 * MEGABYTE,
    PIXEL_BYTES = 64 * MEGABYTE,
    BLOCK_BYTES = 48 * MEGABYTE,
    IMAGE_BYTES = 96 * MEGABYTE,
    LOW_PRIORITY = 19,
};

typedef struct {
    TuiRenderQueue *queue;
    TuiPriority priority;
    GAsyncQueue *requests; /* an empty one ends the thread */
    GThread *thread;
    FmReader *reader;
    atomic_bool cancelled; /* the request in hand */
} Worker;

struct TuiRenderQueue {
    const FmPool *pool;
    TuiCache *pixels; /* windows as they were read: a new tint or mark needs no decoding */
    TuiCache *blocks, *images, *failures;
    Worker workers[TUI_PRIORITIES];
};

static bool read_window(Worker *worker, const TuiPictureSpec *spec, FmPicture *picture,
                        GError **error)
{
    const FmItem *item = fm_pool_item(worker->queue->pool, spec->item);
    const TuiSize size = tui_spec_resolution(spec);
    const size_t width = (size_t)size.width, height = (size_t)size.height;
    const struct {
        uint32_t source, row;
        FmRect window;
        TuiSize size;
    } place = {item->source, item->row, spec->window, size};
    g_autoptr(GBytes) name = g_bytes_new(&place, sizeof place);

    g_autoptr(GBytes) pixels = tui_cache_get(worker->queue->pixels, name);
    if (pixels) {
        const void *rgba = g_bytes_get_data(pixels, NULL);
        *picture = (FmPicture){width, height, g_memdup2(rgba, 4 * width * height)};
        return true;
    }
    if (!fm_reader_picture(worker->reader, spec->item, spec->window, width, height, picture, error))
        return false;
    pixels = g_bytes_new(picture->rgba, 4 * width * height);
    tui_cache_put(worker->queue->pixels, name, pixels);
    return true;
}

static void render(Worker *worker, GBytes *request)
{
    const TuiPictureSpec *spec = tui_request_spec(request);
    g_autoptr(GBytes) image = tui_render_queue_result(worker->queue, request);
    g_autoptr(GError) error = NULL;
    g_auto(FmPicture) picture = {0};
    if (image)
        return;
    if (read_window(worker, spec, &picture, &error)) {
        tui_overlay_apply(&picture, request);
        image = tui_encoded_image_new(&picture, spec, worker->queue->blocks, &worker->cancelled);
        if (image)
            tui_cache_put(worker->queue->images, request, image);
    } else {
        g_autoptr(GBytes) reason = g_bytes_new(error->message, strlen(error->message) + 1);
        tui_cache_put(worker->queue->failures, request, reason);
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
    queue->pool = pool;
    queue->pixels = tui_cache_new(PIXEL_BYTES);
    queue->blocks = tui_cache_new(BLOCK_BYTES);
    queue->images = tui_cache_new(IMAGE_BYTES);
    queue->failures = tui_cache_new(MEGABYTE);
    for (TuiPriority priority = 0; priority < TUI_PRIORITIES; priority++) {
        Worker *worker = &queue->workers[priority];
        worker->queue = queue;
        worker->priority = priority;
        worker->requests = g_async_queue_new();
        worker->reader = fm_reader_new(pool, READER_BYTES);
        worker->thread = g_thread_new("darkroom", work, worker);
    }
    return queue;
}

void tui_render_queue_free(TuiRenderQueue *queue)
{
    for (TuiPriority priority = 0; priority < TUI_PRIORITIES; priority++) {
        Worker *worker = &queue->workers[priority];
        tui_render_queue_cancel(queue, priority);
        g_async_queue_push(worker->requests, g_bytes_new(NULL, 0));
        g_thread_join(worker->thread);
        g_async_queue_unref(worker->requests);
        fm_reader_free(worker->reader);
    }
    tui_cache_free(queue->pixels);
    tui_cache_free(queue->blocks);
    tui_cache_free(queue->images);
    tui_cache_free(queue->failures);
    g_free(queue);
}

void tui_render_queue_add(TuiRenderQueue *queue, GBytes *request, TuiPriority priority)
{
    g_async_queue_push(queue->workers[priority].requests, g_bytes_ref(request));
}

void tui_render_queue_cancel(TuiRenderQueue *queue, TuiPriority priority)
{
    for (GBytes *request; (request = g_async_queue_try_pop(queue->workers[priority].requests));)
        g_bytes_unref(request);
    queue->workers[priority].cancelled = true;
}

GBytes *tui_render_queue_result(TuiRenderQueue *queue, GBytes *request)
{
    return tui_cache_get(queue->images, request);
}

GBytes *tui_render_queue_failure(TuiRenderQueue *queue, GBytes *request)
{
    return tui_cache_get(queue->failures, request);
}

void tui_render_queue_clear_failures(TuiRenderQueue *queue)
{
    tui_cache_empty(queue->failures);
}
