#include "tui/picture/darkroom.h"

#include "tui/picture/encode.h"
#include "tui/picture/print.h"
#include "tui/picture/retouch.h"
#include "tui/term/wake.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    READER_BYTES = 384 * MEGABYTE,
    PIXEL_BYTES = 64 * MEGABYTE,
    PART_BYTES = 48 * MEGABYTE,
    PRINT_BYTES = 96 * MEGABYTE,
    LOW_PRIORITY = 19,
};

typedef struct {
    TuiDarkroom *room;
    TuiUrgency urgency;
    GAsyncQueue *orders; /* an empty one ends the thread */
    GThread *thread;
    FmReader *reader;
    atomic_bool cancelled; /* the order in hand */
} Bench;

struct TuiDarkroom {
    const FmPool *pool;
    TuiCache *pixels; /* windows as they were read: a new tint or mark needs no decoding */
    TuiCache *parts, *prints, *failures;
    Bench benches[TUI_URGENCIES];
};

static bool read_window(Bench *bench, const TuiShot *shot, FmPicture *picture, GError **error)
{
    const FmItem *item = fm_pool_item(bench->room->pool, shot->item);
    const TuiSize size = tui_shot_resolution(shot);
    const size_t width = (size_t)size.width, height = (size_t)size.height;
    const struct {
        uint32_t source, row;
        FmRect window;
        TuiSize size;
    } place = {item->source, item->row, shot->window, size};
    g_autoptr(GBytes) name = g_bytes_new(&place, sizeof place);

    g_autoptr(GBytes) pixels = tui_cache_get(bench->room->pixels, name);
    if (pixels) {
        const void *rgba = g_bytes_get_data(pixels, NULL);
        *picture = (FmPicture){width, height, g_memdup2(rgba, 4 * width * height)};
        return true;
    }
    if (!fm_reader_picture(bench->reader, shot->item, shot->window, width, height, picture, error))
        return false;
    pixels = g_bytes_new(picture->rgba, 4 * width * height);
    tui_cache_put(bench->room->pixels, name, pixels);
    return true;
}

static void develop(Bench *bench, GBytes *order)
{
    const TuiShot *shot = tui_order_shot(order);
    g_autoptr(GBytes) print = tui_darkroom_print(bench->room, order);
    g_autoptr(GError) error = NULL;
    g_auto(FmPicture) picture = {0};
    if (print)
        return;
    if (read_window(bench, shot, &picture, &error)) {
        tui_retouch(&picture, order);
        print = tui_print_new(&picture, shot, bench->room->parts, &bench->cancelled);
        if (print)
            tui_cache_put(bench->room->prints, order, print);
    } else {
        g_autoptr(GBytes) reason = g_bytes_new(error->message, strlen(error->message) + 1);
        tui_cache_put(bench->room->failures, order, reason);
    }
}

static void *work(void *data)
{
    Bench *bench = data;
    if (bench->urgency == TUI_WANTED_SOON)
        setpriority(PRIO_PROCESS, (id_t)gettid(), LOW_PRIORITY);
    for (;;) {
        g_autoptr(GBytes) order = g_async_queue_pop(bench->orders);
        if (g_bytes_get_size(order) == 0)
            return NULL;
        bench->cancelled = false;
        develop(bench, order);
        tui_wake();
    }
}

TuiDarkroom *tui_darkroom_new(const FmPool *pool)
{
    tui_encode_init();
    TuiDarkroom *room = g_new0(TuiDarkroom, 1);
    room->pool = pool;
    room->pixels = tui_cache_new(PIXEL_BYTES);
    room->parts = tui_cache_new(PART_BYTES);
    room->prints = tui_cache_new(PRINT_BYTES);
    room->failures = tui_cache_new(MEGABYTE);
    for (TuiUrgency urgency = 0; urgency < TUI_URGENCIES; urgency++) {
        Bench *bench = &room->benches[urgency];
        bench->room = room;
        bench->urgency = urgency;
        bench->orders = g_async_queue_new();
        bench->reader = fm_reader_new(pool, READER_BYTES);
        bench->thread = g_thread_new("darkroom", work, bench);
    }
    return room;
}

void tui_darkroom_free(TuiDarkroom *room)
{
    for (TuiUrgency urgency = 0; urgency < TUI_URGENCIES; urgency++) {
        Bench *bench = &room->benches[urgency];
        tui_darkroom_cancel(room, urgency);
        g_async_queue_push(bench->orders, g_bytes_new(NULL, 0));
        g_thread_join(bench->thread);
        g_async_queue_unref(bench->orders);
        fm_reader_free(bench->reader);
    }
    tui_cache_free(room->pixels);
    tui_cache_free(room->parts);
    tui_cache_free(room->prints);
    tui_cache_free(room->failures);
    g_free(room);
}

void tui_darkroom_order(TuiDarkroom *room, GBytes *order, TuiUrgency urgency)
{
    g_async_queue_push(room->benches[urgency].orders, g_bytes_ref(order));
}

void tui_darkroom_cancel(TuiDarkroom *room, TuiUrgency urgency)
{
    for (GBytes *order; (order = g_async_queue_try_pop(room->benches[urgency].orders));)
        g_bytes_unref(order);
    room->benches[urgency].cancelled = true;
}

GBytes *tui_darkroom_print(TuiDarkroom *room, GBytes *order)
{
    return tui_cache_get(room->prints, order);
}

GBytes *tui_darkroom_failure(TuiDarkroom *room, GBytes *order)
{
    return tui_cache_get(room->failures, order);
}

void tui_darkroom_forgive(TuiDarkroom *room)
{
    tui_cache_empty(room->failures);
}
