#include "tui/picture/canvas.h"

#include "tui/picture/encode.h"
#include "tui/picture/encoded_image.h"

#define FRAME_BEGINS "\033[?2026h" /* synchronised output: no half-drawn frame is shown */
#define FRAME_ENDS "\033[?2026l"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\033[m\0338"
#define MOVE_TO "\033[%d;%dH"

enum {
    TIMEOUT = 60 * G_TIME_SPAN_MILLISECOND,
    /* A scene that takes longer to make, or is longer to send, follows its patch. */
    SCENE_TIMEOUT = 5 * G_TIME_SPAN_MILLISECOND,
    HEAVY_SCENE_BYTES = 100000,
};

typedef struct {
    TuiBox box;
    TuiRole role;
    GBytes *request;
    GBytes *image; /* NULL until it is ready */
    bool failed;
    uint32_t kitty_id; /* once it has been sent through tmux */
} Placement;

struct TuiCanvas {
    TuiRenderQueue *queue;
    const FmPool *pool;
    GArray *wanted, *shown; /* of Placement */
    int64_t waiting_since;  /* for a picture; or 0 */
    bool sent;              /* the frame, or a part of it */
    bool behind;            /* more is ready than has been sent */
    bool invalid;
};

static void clear_placement(void *data)
{
    Placement *placement = data;
    g_bytes_unref(placement->request);
    g_clear_pointer(&placement->image, g_bytes_unref);
}

static GArray *new_placements(void)
{
    GArray *placements = g_array_new(false, false, sizeof(Placement));
    g_array_set_clear_func(placements, clear_placement);
    return placements;
}

static Placement *placement_at(const GArray *placements, guint index)
{
    return &g_array_index(placements, Placement, index);
}

static const Placement *find_box(const GArray *placements, TuiBox box)
{
    for (guint i = 0; i < placements->len; i++)
        if (memcmp(&placement_at(placements, i)->box, &box, sizeof box) == 0)
            return placement_at(placements, i);
    return NULL;
}

TuiCanvas *tui_canvas_new(TuiRenderQueue *queue, const FmPool *pool)
{
    TuiCanvas *canvas = g_new(TuiCanvas, 1);
    *canvas = (TuiCanvas){queue, pool, new_placements(), new_placements(), .invalid = true};
    return canvas;
}

/* Lets the terminal free the images of the shown placements that `next` does not keep. */
static void delete_replaced(const TuiCanvas *canvas, const GArray *next)
{
    for (guint i = 0; i < canvas->shown->len; i++) {
        const Placement *old = placement_at(canvas->shown, i);
        const Placement *successor = next ? find_box(next, old->box) : NULL;
        if (old->kitty_id && !(successor && successor->kitty_id == old->kitty_id))
            tui_kitty_delete_through_tmux(old->kitty_id);
    }
}

void tui_canvas_free(TuiCanvas *canvas)
{
    delete_replaced(canvas, NULL);
    g_array_unref(canvas->wanted);
    g_array_unref(canvas->shown);
    g_free(canvas);
}

void tui_canvas_begin(TuiCanvas *canvas)
{
    tui_render_queue_cancel(canvas->queue, TUI_PRIORITY_VISIBLE);
    g_array_set_size(canvas->wanted, 0);
    canvas->sent = false;
    canvas->behind = true;
    tui_paint_clear();
}

void tui_canvas_place(TuiCanvas *canvas, TuiBox box, GBytes *request, TuiRole role)
{
    const TuiSize cells = tui_request_spec(request)->cells;
    if (cells.width > box.width || cells.height > box.height)
        return;
    const Placement placement = {
        .box = {box.x + (box.width - cells.width) / 2, box.y + (box.height - cells.height) / 2,
                cells.width, cells.height},
        .role = role,
        .request = g_bytes_ref(request),
        .image = tui_render_queue_result(canvas->queue, request),
    };
    g_array_append_val(canvas->wanted, placement);
    if (!placement.image)
        tui_render_queue_add(canvas->queue, request, TUI_PRIORITY_VISIBLE);
}

static bool is_scene(const Placement *placement)
{
    return tui_spec_is_scene(tui_request_spec(placement->request));
}

/* What stands between the frame and the terminal. */
typedef struct {
    bool items_missing, scene_missing, scene_heavy;
} Backlog;

static void collect_image(TuiCanvas *canvas, Placement *placement)
{
    placement->image = tui_render_queue_result(canvas->queue, placement->request);
    g_autoptr(GBytes) failure = tui_render_queue_failure(canvas->queue, placement->request);
    placement->failed = failure && !placement->image;
    if (placement->failed)
        tui_paint_notice(placement->box, TUI_BAD, g_bytes_get_data(failure, NULL));
    canvas->behind |= placement->image || placement->failed;
}

/* Takes in the encoded images that have become ready. */
static Backlog collect(TuiCanvas *canvas)
{
    Backlog backlog = {0};
    for (guint i = 0; i < canvas->wanted->len; i++) {
        Placement *placement = placement_at(canvas->wanted, i);
        if (!placement->image && !placement->failed)
            collect_image(canvas, placement);
        const bool missing = !placement->image && !placement->failed;
        if (!is_scene(placement)) {
            backlog.items_missing |= missing;
            continue;
        }
        const Placement *old = find_box(canvas->shown, placement->box);
        backlog.scene_missing = missing;
        backlog.scene_heavy = placement->image && !(old && old->image == placement->image) &&
                              g_bytes_get_size(placement->image) > HEAVY_SCENE_BYTES;
    }
    return backlog;
}

/* Another view of the same item, or of the same scene, may stay up until its successor is ready. */
static bool can_stand_in(const TuiCanvas *canvas, const Placement *old, const Placement *wanted)
{
    const TuiPictureSpec *a = tui_request_spec(old->request),
                         *b = tui_request_spec(wanted->request);
    if (is_scene(old) && is_scene(wanted))
        return fm_pool_item(canvas->pool, a->item)->source ==
               fm_pool_item(canvas->pool, b->item)->source;
    return a->item == b->item;
}

/* What can be shown now of what is wanted. With `scene_follows`, its place stays as it is. */
static GArray *compose(const TuiCanvas *canvas, bool scene_follows)
{
    GArray *next = new_placements();
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *wanted = placement_at(canvas->wanted, i), *best = wanted;
        const Placement *old = canvas->invalid ? NULL : find_box(canvas->shown, wanted->box);
        if ((scene_follows && is_scene(wanted)) ||
            (!wanted->image && !wanted->failed && old && can_stand_in(canvas, old, wanted)))
            best = old;
        if (best && best->image) {
            const Placement copy = {
                best->box, best->role, g_bytes_ref(best->request), g_bytes_ref(best->image),
                false,     0};
            g_array_append_val(next, copy);
            tui_paint_reserve(best->box);
        }
    }
    return next;
}

static TuiMode mode_of(const Placement *placement)
{
    return tui_request_spec(placement->request)->mode;
}

static bool is_through_tmux(const Placement *placement, TuiMode mode)
{
    return mode_of(placement) == mode &&
           tui_spec_is_through_tmux(tui_request_spec(placement->request));
}

/* Text does not wipe out pixels in every terminal, and curses wipes nothing under a picture that
 * has only moved. So when pixels go, all is drawn again. */
static bool needs_fresh_start(const TuiCanvas *canvas, const GArray *next)
{
    for (guint i = 0; i < canvas->shown->len; i++) {
        const Placement *old = placement_at(canvas->shown, i);
        const Placement *successor = find_box(next, old->box);
        if (tui_mode_has_pixels(mode_of(old)) &&
            (!successor || is_scene(successor) != is_scene(old) ||
             mode_of(successor) != mode_of(old)))
            return true;
    }
    return canvas->invalid;
}

static bool same_chunk(const TuiChunk *a, const TuiChunk *b)
{
    return a->column == b->column && a->row == b->row && a->size == b->size &&
           memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* The chunks that differ from those of `old`, which is in the same box or NULL. */
static void append_changes(GString *out, const Placement *placement, const Placement *old)
{
    TuiChunk chunk, before;
    for (size_t at = 0, old_at = 0; tui_encoded_image_next(placement->image, &at, &chunk);) {
        if (old && tui_encoded_image_next(old->image, &old_at, &before) &&
            same_chunk(&chunk, &before))
            continue;
        g_string_append_printf(out, MOVE_TO, placement->box.y + chunk.row + 1,
                               placement->box.x + chunk.column + 1);
        if (old && mode_of(old) == TUI_MODE_KITTY)
            g_string_append(out, TUI_KITTY_DELETE_AT_CURSOR);
        g_string_append_len(out, chunk.bytes, (gssize)chunk.size);
    }
}

static void send_picture(Placement *placement, const Placement *old)
{
    g_autoptr(GString) out = g_string_new(SAVE_CURSOR);
    TuiChunk whole;
    if (!is_through_tmux(placement, TUI_MODE_KITTY)) {
        if (mode_of(placement) == TUI_MODE_KITTY)
            tui_terminal_set_exit_sequence(TUI_KITTY_DELETE_ALL);
        append_changes(out, placement, old);
    } else if (tui_encoded_image_next(placement->image, &(size_t){0}, &whole)) {
        placement->kitty_id =
            tui_kitty_append_placeholders(out, whole.bytes, whole.size, placement->box);
    }
    g_string_append(out, RESTORE_CURSOR);
    tui_terminal_write(out->str, out->len);
}

/* tmux redraws only its latest few sixels, so when one changes, those that stay are sent too. */
static void send_pictures(const TuiCanvas *canvas, const GArray *next, bool scene_follows)
{
    bool resend = false;
    for (guint i = 0; i < next->len && !scene_follows; i++) {
        const Placement *placement = placement_at(next, i);
        const Placement *old = find_box(canvas->shown, placement->box);
        resend |=
            is_through_tmux(placement, TUI_MODE_SIXEL) && !(old && old->image == placement->image);
    }
    for (guint i = 0; i < next->len; i++) {
        Placement *placement = placement_at(next, i);
        const Placement *old = find_box(canvas->shown, placement->box);
        if (old && old->image == placement->image && !resend)
            placement->kitty_id = old->kitty_id;
        else
            send_picture(placement,
                         !resend && old && mode_of(old) == mode_of(placement) ? old : NULL);
    }
}

static void send_frame(TuiCanvas *canvas, bool scene_follows)
{
    GArray *next = compose(canvas, scene_follows);
    const bool redraw_all = needs_fresh_start(canvas, next);
    tui_terminal_send(FRAME_BEGINS);
    if (redraw_all) {
        const Placement *first = canvas->shown->len ? placement_at(canvas->shown, 0) : NULL;
        if (first && mode_of(first) == TUI_MODE_KITTY && !first->kitty_id)
            tui_terminal_send(TUI_KITTY_DELETE_ALL);
        delete_replaced(canvas, NULL);
        g_array_set_size(canvas->shown, 0);
    }
    tui_terminal_update(redraw_all);
    send_pictures(canvas, next, scene_follows);
    delete_replaced(canvas, next);
    tui_terminal_send(FRAME_ENDS);
    g_array_unref(canvas->shown);
    canvas->shown = next;
    canvas->sent = true;
    canvas->behind = scene_follows;
    canvas->invalid = false;
}

int64_t tui_canvas_present(TuiCanvas *canvas)
{
    const Backlog backlog = collect(canvas);
    const bool whole = !backlog.items_missing && !backlog.scene_missing;
    const int64_t now = g_get_monotonic_time();
    if (whole)
        canvas->waiting_since = 0;
    else if (!canvas->waiting_since)
        canvas->waiting_since = now;

    const bool waiting = !whole && now < canvas->waiting_since + TIMEOUT;
    if (!canvas->sent && !backlog.items_missing && (waiting || backlog.scene_heavy)) {
        if (waiting && now < canvas->waiting_since + SCENE_TIMEOUT)
            return canvas->waiting_since + SCENE_TIMEOUT;
        send_frame(canvas, true);
        return now;
    }
    if (waiting)
        return canvas->waiting_since + TIMEOUT;
    if (canvas->behind)
        send_frame(canvas, false);
    return whole ? 0 : G_MAXINT64;
}

bool tui_canvas_shows_subjects(const TuiCanvas *canvas)
{
    size_t subjects = 0;
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *wanted = placement_at(canvas->wanted, i);
        if (wanted->role != TUI_ROLE_SUBJECT)
            continue;
        const Placement *shown = find_box(canvas->shown, wanted->box);
        if (!shown || !g_bytes_equal(shown->request, wanted->request))
            return false;
        subjects++;
    }
    return subjects > 0 && !canvas->invalid;
}

void tui_canvas_invalidate(TuiCanvas *canvas)
{
    canvas->invalid = true;
}

bool tui_canvas_has_failed(const TuiCanvas *canvas)
{
    for (guint i = 0; i < canvas->wanted->len; i++) {
        const Placement *placement = placement_at(canvas->wanted, i);
        if (placement->role == TUI_ROLE_SUBJECT && placement->failed)
            return true;
    }
    return false;
}

const TuiPictureSpec *tui_canvas_locate(const TuiCanvas *canvas, TuiPoint cell, TuiPoint *pixel)
{
    for (guint i = 0; i < canvas->shown->len; i++) {
        const Placement *placement = placement_at(canvas->shown, i);
        const double across = (cell.x - placement->box.x + 0.5) / placement->box.width;
        const double down = (cell.y - placement->box.y + 0.5) / placement->box.height;
        if (across > 0 && across < 1 && down > 0 && down < 1) {
            const TuiPictureSpec *spec = tui_request_spec(placement->request);
            *pixel = (TuiPoint){(int)(spec->window.x + across * spec->window.width),
                                (int)(spec->window.y + down * spec->window.height)};
            return spec;
        }
    }
    return NULL;
}
